"""Figures that BERTScore's authors tuned and published (Zhang et al., 2020; MIT licence)."""

DEFAULT_MODEL = "bert-base-multilingual-cased"
MODEL_FOR_LANGUAGE = {"en": "roberta-large", "zh": "bert-base-chinese"}

LAYERS = {
    "FacebookAI/roberta-base": 10,
    "FacebookAI/roberta-large": 17,
    "FacebookAI/xlm-roberta-base": 9,
    "FacebookAI/xlm-roberta-large": 17,
    "distilbert/distilbert-base-multilingual-cased": 5,
    "distilbert/distilbert-base-uncased": 5,
    "distilbert/distilroberta-base": 5,
    "google-bert/bert-base-chinese": 8,
    "google-bert/bert-base-multilingual-cased": 9,
    "google-bert/bert-base-uncased": 9,
    "google-bert/bert-large-uncased": 18,
    "microsoft/deberta-large-mnli": 18,
    "microsoft/deberta-xlarge-mnli": 40,
}
HUB_NAMES = {name.partition("/")[2]: name for name in LAYERS}

# The mean precision, recall and F1 of unrelated sentences, at the tuned layer.
BASELINES = {
    "FacebookAI/roberta-base": {"en": (0.8146725, 0.8146619, 0.814463)},
    "FacebookAI/roberta-large": {"en": (0.83150584, 0.8314941, 0.83122575)},
    "distilbert/distilbert-base-uncased": {"en": (0.6666034, 0.66660464, 0.66620487)},
    "google-bert/bert-base-chinese": {"zh": (0.54804957, 0.5480091, 0.54755783)},
    "google-bert/bert-base-uncased": {"en": (0.35375935, 0.3537393, 0.35219112)},
    "google-bert/bert-base-multilingual-cased": {
        "cs": (0.6044539, 0.6045382, 0.604006),
        "de": (0.61532813, 0.61528224, 0.6147353),
        "en": (0.6320527, 0.6320019, 0.63146895),
        "es": (0.63474494, 0.6346978, 0.6342529),
        "et": (0.61113626, 0.6111767, 0.6106605),
        "fi": (0.6112424, 0.6111909, 0.6107369),
        "fr": (0.62573117, 0.62573653, 0.6252499),
        "it": (0.62051994, 0.6205607, 0.62006223),
        "lv": (0.61489826, 0.6149375, 0.614489),
        "pt": (0.6314677, 0.6314837, 0.63099706),
        "zh": (0.62840384, 0.62833464, 0.62803453),
    },
}
