from refevals.languages.language import Cues, Examples, Language, Numbers, Questions, Replies, Words
from refevals.languages.speech import Speech

# The tables are packed, several entries to a line.
# fmt: off
_CUES = Cues(
    no_cue="não (mais|menos) de, ou (mais|menos)",
    not_="""não, nunca, jamais, nem, nenhum(|a), nada, ninguém, de (jeito|modo) nenhum,
        de forma alguma, duvido, em hipótese (alguma|nenhuma), nem pensar""",
    excludes="""em vez d(e|o|a), ao invés de, exceto, excepto, salvo, sem, ao contrário de, e não,
        (tudo|coisa) menos, qualquer (um|uma|outro|outra) menos""",
    ruled_out="""descart*, exclu(ir|o|ímos|ído|ída|i), elimin*, rejeit*,
        fora de (questão|cogitação), não é mencionad(o|a)""",
    wrong="""errad(o|a), incorre(to|ta|cto|cta), fals(o|a), impossível, improvável, erro, equívoco,
        mito""",
    right="""corre(to|ta|cto|cta), cert(o|a), verdadeir(o|a), verdade, melhor, adequad(o|a),
        encaixa, serve""",
    correction="""espera, espere, peraí, desculp(a|e), perdão, correção, corrigindo, na verdade,
        aliás, digo, me enganei, enganei-me, errei, ou melhor, um momento, pensando bem, opa, ops,
        ah não, confundi, retificando, hmm, hum, pensando melhor, (quis|queria|quero) dizer,
        quer dizer, esquece""",
    supposes="""suponha(|mos), pensei, pensava, achava, não tenho (|a )certeza, não sei se,
        (muitos|alguns) (acham|pensam|dizem|acreditam), supor, supondo, no (início|começo),
        inicialmente, muita gente (acha|pensa|diz|acredita), costuma-se (pensar|achar), imagine,
        (pode|poderia) (parecer|pensar), você quer dizer""",
    if_="se for, caso, se fosse",
    although="embora, enquanto, apesar de",
    because="porque, pois, já que",
    so="portanto, logo, então, assim, no total, em conclusão, finalmente",
    but="mas, porém, contudo, no entanto, e sim, mas sim",
    and_="e",
    or_="ou, ou então",
    between="entre",
    maybe="talvez, possivelmente, poderia(|m), possível, quem sabe, possíveis",
    also="também",
    partly="parcialmente",
    than="do que",
    answer="resposta(|s), solução",
    label="resultado, categoria, classe, rótulo, sentimento, conclusão",
    option="opção, opções, alternativa(|s), letra",
    chooses="escolho, escolheria, fico com, opto por",
    thinks="""acho, creio, acredito, penso, diria, dá, resta(|m), sobra(|m), cheguei a, obtemos,
        obtenho""",
    confidence="confiança, certeza",
    sure="confiante, segur(o|a)",
    aside="nota, observação, obs, fonte(|s)",
    be="""é, são, era(|m), foi, foram, ser, seja, seria, será, está, estão, estou, fica, sido,
        parece, há, se trata, trata-se, (nada|ninguém) (mais|menos) que, não é outr(o|a) senão,
        continua sendo""",
    soft="""provavelmente, certamente, muito, mais, só, apenas, realmente, definitivamente,
        claramente, agora, aproximadamente, exatamente, aqui, já, tudo, todos, ambos,
        não (só|apenas), sem dúvida, com certeza, sem sombra de dúvida(|s), sem dúvidas,
        não (há|tenho|resta) dúvida(|s), não (é de admirar|surpreende), claro, infelizmente, ainda,
        mesmo, tanto, quase""",
    article="o, a, os, as, um, uma, uns, umas, minha",
    pronoun="isso, isto, est(e|a), ess(e|a), ele(|s), ela(|s)",
    that="que",
    small="""de, do(|s), da(|s), em, no(|s), na(|s), num(|a), ao(|s), à(|s), por, pel(o|a|os|as),
        para, com, até, sobre, como, se, me, eu, nós, você, seu, sua, tem, têm, tenho, pode(|m),
        podemos, deve, quem, qual, quais, quando, onde, quant(o|a|os|as), cada, posso, vamos,
        segundo""",
)

_REPLIES = Replies(
    answer_labels="resposta, resposta final",
    answer_phrases="(a|minha) resposta(| final| correta| certa) é",
    no_answers="correta, errada, incorreta, a seguinte",
    sources="fonte",
    before_values="é, são",
    yes="""sim, claro, verdadeiro, verdade, correto, certo, com certeza, exatamente, sem dúvida,
        certamente, isso mesmo, exato""",
    no="""não, falso, errado, incorreto, claro que não, de jeito nenhum, não é verdade,
        de forma alguma, de modo algum, não acho, negativo""",
    undecided="depende, sim (e|ou) não, não tenho (|a )certeza",
    refusals="""não sei, não faço ideia, não tenho (ideia|informações|informação|acesso),
        como (|uma )ia, não (posso|consigo) (responder|dizer|ajudar|determinar)""",
    pleasantries="""claro, com certeza, olá, com prazer, obrigad(o|a) *, boa pergunta, espero *,
        posso ajudar *, mais alguma coisa, algo mais, se (tiver|precisar) *, fique à vontade *""",
    lists_nothing="nenhum(|a), nada",
    ordinals="primeira, segunda, terceira, quarta, quinta",
    last="última",
)

_QUESTIONS = Questions(
    several="dois, duas, três, quatro, quais, liste, são",
    order="ordem",
    place="onde",
    who="quem",
    how_many="quant(o|a|os|as)",
    explanation="por que, porquê, explique, descreva, como",
    in_units="em",
    in_full="exatamente, casas decimais, que (dia|data)",
    identifier="versão",
    winner="ganhou, venceu, vencedor",
    either_way="ou não",
)

_NUMBERS = Numbers(
    ones="um, uma",
    not_numbers="cada um(|a), um(|a) d(e|os|as), por cento, um pouco",
    point="vírgula",
    fractions={2: "mei(o|a), metade", 3: "terço(|s)", 4: "quarto(|s)", 5: "quinto(|s)"},
    and_a_half="e mei(o|a)",
    whole_and="e",
    scales={12: "dúzia(|s)", 10**6: "mi", 10**9: "bi"},
    shares={100: "por cento"},
    minus="menos",
    about="aproximadamente, cerca de, por volta de",
    none="nenhum(|a), não (há|tem)",
    start="de",
    to="a, até",
    of="de",
    at="às",
    per="por, ao",
    powers={2: "quadrado(|s), ao quadrado", 3: "cúbico(|s)"},
    units={
        "kilometer": "quilómetro(|s)", "kilogram": "quilo(|s)", "dollar": "dólar(|es)",
        "BRL": "real, reais", "cent": "centavo(|s), cêntimo(|s)",
    },
    before={
        "bound: above": "mais de", "bound: below": "menos de", "bound: at most": "no máximo, até",
        "bound: at least": "pelo menos, no mínimo", "change: up": "subiu, aumentou, aumento de",
        "change: down": "caiu, diminuiu, queda de",
    },
    after={
        "era: before": "a.c", "era: common": "d.c", "per: day": "diári(o|a|os|as)",
        "per: week": "semana(l|is)", "per: month": "mensa(l|is)", "per: year": "anua(l|is)",
    },
    periods="século",
    ordinal_endings="º, °",
    date_links="de",
    morning="da manhã",
    afternoon="da (tarde|noite)",
    spelled={
        "#:#": "#h#", "às #:00": "às # h, às # horas", "às #:#": "às # h #", "às #:30": "às #.5",
        "12:00 pm": "meio-dia", "12:00 am": "meia-noite", "-#°": "# graus (abaixo de 0|negativos)",
        "√#": "raiz quadrada de #",
    },
)

_WORDS = Words(
    opposites="""aumenta, sobe, maior, alto / diminui, cai, menor, baixo; mais / menos;
        rápido / lento; longo / curto; forte / fraco; antes / depois; esquerda / direita;
        norte / sul; quente / frio; permitido / proibido; gratuito, grátis / pago; aberto / fechado;
        comprador / vendedor;""",
    contrasts="""vermelho, amarelo, verde, azul, preto, branco; diário, semanal, mensal, anual;
        úteis, corridos;""",
    kinds="oceano, mar, lago, monte, ilha, cidade, rei, rainha, presidente, imperador",
    denying_prefixes="não, in",
    prefixes="vice-",
    relatives="filh(o|a), pai, mãe, esposa, marido, irmã(|o), amig(o|a), rival, aluno, sucessor",
    of="de, do, da",
    outdoes="seguid(o|a) (de|por)",
    beats="derrotou",
    loses="perdeu",
    formulas={"short words": "de, do, da, em, um, na", ";": "ou"},
    telling_endings="mente, dade, ado(|s), ada(|s), ando",
)

_EXAMPLES = Examples(
    question="O que diz o relatório?",
    plain=("É {x}.", "A resposta é {x}.", "Acho que é {x}.", "É {x}, e não {other}."),
    denied=("Não é {x}.", "Não pode ser {x}.", "Não acho que seja {x}.", "{x} está errado."),
    ruled_out=("Podemos descartar {x}.", "{x} pode ser excluído.", "Tudo menos {x}."),
    hedged=("Pode ser {x} ou {other}.", "Talvez {other}, talvez {x}."),
    corrected=(
        "É {other}. Espera, não, é {x}.",
        "A resposta é {other}. Desculpe, quis dizer {x}.",
        "Não é {other}, mas sim {x}.",
    ),
    remarked=("É {x}. Confiança: 90%", "É {x}. Tenho 95% de certeza."),
    names=("Recife", "Braga"),
    yes=("sim", "Sim, não há problema.", "Não. Desculpe, sim."),
    no=("não", "Não, nunca.", "Sim. Espera, não."),
    values={
        "trinta e dois": "32", "1.234,5": "1234.5", "2,1 milhões": "2100000",
        "9 de outubro de 2021": "2021-10-09", "três quilômetros": "3 km", "12 por cento": "12%",
        "R$ 49 por mês": "49 BRL/month",
    },
)

_SPEECH = Speech(
    spellings={"por cento": "porcento"}, symbols={"porcento": "%", "graus": "°"}, ones=("um", "uma")
)

PORTUGUESE = Language(
    code="pt",
    script="a-zàáâãçéêíóôõú",
    stemmer="portuguese",
    cues=_CUES,
    replies=_REPLIES,
    questions=_QUESTIONS,
    numbers=_NUMBERS,
    words=_WORDS,
    examples=_EXAMPLES,
    speech=_SPEECH,
)
