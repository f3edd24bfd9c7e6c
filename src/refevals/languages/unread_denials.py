"""The word for "not" in languages that have no file, beside which a value cannot be trusted."""

UNREAD_DENIALS = """niet, geen, nie, inte, ikke, ikkje, ekki, ei, není, nije, nem, nu, ez, nėra,
    nav, değil, değildir, bukan, tidak, hindi, sio, siyo, không, не, δεν, όχι, לא, אינה, אינו,
    ليس, ليست, نیست, نہیں, नहीं, नाही, নয়, இல்லை, அல்ல, కాదు, ไม่ใช่"""
