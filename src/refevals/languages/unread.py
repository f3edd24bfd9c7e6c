"""Common words of languages that have no file, so that their rows do not pass for a neighbour's.

None is an ordinary word of a language that has a file. One that such a file lists is passed over.
"""

UNREAD = {
    "Dutch": """het, een, niet, geen, zijn, ik, antwoord, maar, misschien, dat, wat, welke, voor,
        ook, wel, zeker, ligt, heeft, wordt, denk, nie, dit, wacht, hoofdstad, hoeveel""",
    "Scandinavian": """inte, ikke, ikkje, ekki, är, det, och, og, eller, svaret, jag, jeg, kanske,
        måske, kanskje, nej, nei, att, vad, hvad, hva, ingen, från, på, för, utan, hur, hvor""",
    "Finnish and Estonian": "ei, ole, vastaus, vastus, mikä, ehkä, mutta, vaan, että, kyllä, või",
    "Polish": "nie, jest, tak, lub, albo, czy, jaka, jaki, chyba, oraz, raczej, tylko, pewno, ile",
    "Czech and its neighbours": """není, nije, nebo, alebo, ili, jsou, sú, odgovor, nikoli, ano,
        koji, ktorý, který, tudi""",
    "Hungarian": "az, egy, vagy, igen, hogy, válasz, talán, hanem, és, nincs",
    "Romanian": "nu, sau, sunt, poate, cred, că, din, pentru, fost, în, nici",
    "Catalan and Galician": "és, amb, però, potser, són, els, quina, això, crec, sinó, unha, cal",
    "Basque": "ez, baizik, edo, erantzuna, agian",
    "Lithuanian and Latvian": "tai, yra, arba, atsakymas, nav, atbilde, varbūt",
    "Turkish": "bir, veya, cevap, evet, belki, için, yok, bu, nedir, hangi, olabilir, olamaz, ile",
    "Indonesian and Malay": """bukan, tidak, adalah, yang, atau, itu, ini, jawaban, jawabannya,
        jawapan, mungkin, saya, apa, dari, dengan, bukanlah, kota, berapa""",
    "Tagalog": "ang, mga, sagot, hindi, ito, siguro",
    "Swahili": "jibu, siyo, sio, hapana, ndiyo, labda, kwa, gani",
    "Vietnamese": "không, và, có, này, tôi",
    "Ukrainian and its neighbours": "це, що, або, але, чи, може, гэта, това, отговорът, са, няма",
}
