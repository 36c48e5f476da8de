"""Where a document comes from: its currency, and how it writes numbers and dates."""

import re
from collections import Counter

from okayed.bot.buying.invoices.vocabulary import fold, phrases

_CODES = (  # Not every ISO code: ALL, TOP and CUP are more often words.
    "AED AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW MAD "
    "MXN MYR NGN NOK NZD PHP PLN RON SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "¥": "JPY", "₩": "KRW", "zł": "PLN", "Kč": "CZK"}
_SIGNS |= {"RM": "MYR", "Rs": "INR", "R$": "BRL", "US$": "USD", "A$": "AUD", "AU$": "AUD"}
_SIGNS |= {"C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "Euro": "EUR"}
CURRENCY = "|".join([*_CODES.split(), *map(re.escape, _SIGNS), r"\$"])
_MENTION = re.compile(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z])")
_CURRENCY_LABEL = phrases("currency, (?:rechnungs)?wahrung, devise, valuta, moneda")

_UNITED_STATES = re.compile(
    r"\b(?:A[KLRZ]|C[AOT]|DC|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]"
    r"|T[NX]|UT|V[AT]|W[AIVY]),? ?\d{5}\b|United States|\bUSA\b|US Dollars?"
)
_DOLLARS = {
    "AUD": re.compile(r"\bABN\b|Australia"),
    "NZD": re.compile(r"New Zealand"),
    "CAD": re.compile(r"\b[HQ]ST\b|Canada|\b[A-Z]\d[A-Z] \d[A-Z]\d\b"),
    "SGD": re.compile(r"Singapore"),
    "HKD": re.compile(r"Hong Kong"),
    "MXN": re.compile(r"\bRFC\b|M[eé]xico"),
    "USD": _UNITED_STATES,
}
_NOT_ALWAYS_DAY_FIRST = {None, "USD", "CAD", "PHP", "JPY", "CNY", "KRW", "TWD", "HUF"}
_CONTINENTAL = phrases(
    "[a-z]*datum, fecha, factur[ae], fattura, factuur, rechnung, lieferschein, livraison, albaran,"
    "descrizione, menge, aantal, cantidad, quantit[ae], documento"
)
_COMMONWEALTH = phrases(
    "vat, pty, bhd, plc, united kingdom, ireland, australia, new zealand, india"
)
_POINT_CURRENCIES = {"GBP", "USD", "AUD", "NZD", "MYR", "SGD", "HKD", "INR", "CHF", "MXN", "JPY"}
_POINT_CURRENCIES |= {"KRW", "CNY"}
_DAY_FIRST_TELEPHONE = re.compile(r"\+(?!1|36|63|8[1268])\d{2,3}[ (-]{1,2}\d")
_BRITISH_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")


def currency_of(text: str) -> str | None:
    """Return the currency that is declared, or else the most used. A bare $ needs a country."""
    for label in _CURRENCY_LABEL.finditer(fold(text)):
        if (named := _MENTION.search(text, label.end(), label.end() + 9)) and named[0] != "$":
            return _SIGNS.get(named[0], named[0])
    votes = Counter(_SIGNS.get(mention, mention) for mention in _MENTION.findall(text))
    if not votes:
        return None
    if (commonest := votes.most_common(1)[0][0]) != "$":
        return commonest
    dollars = [code for code in _DOLLARS if code in votes]
    dollars = dollars or [code for code, sign in _DOLLARS.items() if sign.search(text)]
    return dollars[0] if len(dollars) == 1 else None


def usual_mark(text: str, currency: str | None) -> str | None:
    """Return the decimal mark of the text's language and country, or None if that is unclear."""
    point = currency in _POINT_CURRENCIES or bool(
        _UNITED_STATES.search(text) or _BRITISH_POSTCODE.search(text)
    )
    comma = bool(_CONTINENTAL.search(fold(text)))
    return None if point == comma else "." if point else ","


def writes_day_first(text: str, currency: str | None) -> bool | None:
    """Whether the text's country puts the day first.

    None if nothing shows it, or signs disagree.
    """
    american = bool(_UNITED_STATES.search(text))
    elsewhere = currency not in _NOT_ALWAYS_DAY_FIRST or bool(
        _CONTINENTAL.search(fold(text))
        or _COMMONWEALTH.search(fold(text))
        or _BRITISH_POSTCODE.search(text)
        or _DAY_FIRST_TELEPHONE.search(text)
    )
    return None if american == elsewhere else elsewhere
