"""The words that label things on trade documents.

They cover English, German, French, Dutch, Spanish and Italian. Each list is of patterns, separated
by commas, to be matched against text that has been through `fold`.
"""

import re
import unicodedata
from functools import cache


@cache
def _plain(letter: str) -> str:
    # OCR takes l for i and drops accents, so neither is told apart.
    base = unicodedata.normalize("NFD", letter.lower())[0]
    return {"l": "i", "’": "'", "º": "°"}.get(base, base)


def fold(text: str) -> str:
    """Return text without case or accents, for matching labels. Each letter keeps its position."""
    return "".join(map(_plain, text))


def phrases(listing: str) -> re.Pattern[str]:
    """Compile a list of phrases into a pattern that matches whole words, the longest first.

    A space in a phrase allows spaces, dots and dashes.
    """
    each = sorted((fold(phrase.strip()) for phrase in listing.split(",")), key=len, reverse=True)
    choices = "|".join(each).replace(" ", r"[\s.\-]{0,3}")
    return re.compile(rf"(?<![a-z])(?:{choices})(?:(?![a-z])|(?<![a-z]))")


_NO = "(?:number|nummer|numero|num|nro|no|nr|n °|n|#|id)"
_INVOICE = (
    "(?:invoice|inv|rechnungs?|facture|factuur|factura|fattura|fatura|faktura|credit (?:note|memo)"
    "|gutschrifts?|avoir|credit nota|nota di credito|nota de credito|abono|factura rectificativa"
    "|adjustment(?: note)?|credit|refund)"
)
_DELIVERY = (
    "(?:delivery (?:note|order|docket)|packing (?:slip|list)|d[ei]spatch (?:note|advice)"
    "|lieferschein|bon de livraison|bordereau de livraison|pakbon|leveringsbon|afleverbon|albaran"
    "|nota de entrega|documento di trasporto|ddt|bolla di consegna)"
)
_DATE = "(?:date|datum|fecha|data)"
_OF = "(?:of |de |de la |del |della |di |du |d')?"

INVOICE_TITLE = phrases(
    "invoice, [a-z]*rechnung, facture, factuur, factura, fattura, fatura, faktura, receipt,"
    "cash (?:sale|bill), quittung, kassenbon, ricevuta, recibo"
)
ADJUSTMENT_TITLE = phrases("adjustment note")
CREDIT_TITLE = phrases(
    "credit (?:note|memo|invoice), gutschrift, rechnungskorrektur, stornorechnung,"
    "(?:facture d')?avoir, note de credit, credit nota, credit factuur, nota di (?:ac)?credito,"
    "nota de credito, factura rectificativa, (?:factura de )?abono, adjustment note"
)
CREDIT_HINT = phrases(
    "^(?:(?:tax|sales|goods|customer|returns?) )?(?:credit|refund|returns?|returned)"
    "(?: (?:note|advice|slip|receipt|voucher))?$, storno, against invoice,"
    "(?:total|amount) (?:of |to )?(?:credit|refund)(?:ed)?, (?:credit|refund) (?:total|amount|due),"
    "^retoure?$, ^remboursement$, ^devolucion$, ^reso$"
)
DELIVERY_TITLE = phrases(_DELIVERY)
OTHER_TITLE = phrases(
    "quot(?:e|ation), estimate, purchase order, sales order, order confirmation, price list,"
    "statement(?: of account)?, remittance advice, pro forma(?: invoice| rechnung| factuur)?,"
    "angebot, auftragsbestatigung, bestellung, (?:fa[ct]tur[ae] )pro forma, mahnung, kontoauszug,"
    "preisliste, devis, bon de commande, offerte, orderbevestiging, presupuesto, preventivo,"
    "conferma d'ordine, payment reminder, zahlungserinnerung, betalingsherinnering"
)

INVOICE_NUMBER = phrases(f"{_INVOICE} (?:{_NO}|ref(?:erence)?), {_NO} {_OF}{_INVOICE}")
ANOTHER_DOCUMENT = phrases(
    "previous, prior, last, against, replaces, re, for, your, zur?, sur, rif"
)
DELIVERY_NUMBER = phrases(
    f"{_DELIVERY} {_NO}, {_NO} {_OF}(?:{_DELIVERY}|bl), (?:delivery|do) {_NO}"
)
DOCUMENT_NUMBER = phrases(
    f"(?:document|doc|beleg|receipt|bill|bon|note|ticket|slip|trans(?:action)?) {_NO},"
    f"{_NO} {_OF}documento?"
)
ANY_NUMBER = phrases(f"{_NO}, [a-z][a-z] #")
ORDER = phrases(
    f"(?:your |customer |purchase )?(?:order|p o) (?:{_NO}|ref(?:erence)?)s?, purchase orders?,"
    f"your orders?, ^orders?(?= ?:), p o(?![-/]?[0-9]| box), (?:ihre )?bestell(?:ung)? {_NO},"
    "ihre bestellung, ihr auftrag, bestellung,"
    f"(?:{_NO} {_OF}|votre |ref |bon de )?commande(?: {_NO})?, (?:uw|inkoop) order(?: {_NO})?,"
    f"uw bestelling, (?:{_NO} {_OF}|su |vostro |vs |rif )?(?:pedido|ordine)(?: {_NO})?"
)
REFERENCE = phrases(
    "(?:your|customer) ref(?:erence)?, ihre referenz, ihr zeichen, votre ref(?:erence)?,"
    "uw (?:referentie|kenmerk), su referencia, vostro riferimento, ^reference"
)

INVOICE_DATE = phrases(
    f"(?:{_INVOICE}|beleg|document|issue|ausstellungs) {_DATE}, issued(?: on)?, tax point,"
    f"{_DATE} {_OF}(?:{_INVOICE}|issue|emission|emision|emissione|facturation|documento?)"
)
DELIVERY_DATE = phrases(
    f"(?:{_DELIVERY}|delivery|ship|d[ei]spatch|liefer|lever) {_DATE},"
    f"{_DATE} {_OF}(?:{_DELIVERY}|livraison|entrega|consegna)"
)
DUE_DATE = phrases(
    f"due (?:{_DATE}|on|by), {_DATE} due, (?:payment |^)due, pay(?:able|ment)? by,"
    "fallig(?:keit)?(?:sdatum| am)?, zahlbar bis, zahlungsziel, echeance,"
    "verval(?:datum|dag), vencimiento, scadenza"
)
TERMS = phrases(
    "terms, payments?, payable, pay within, due (?:with)?in, due (?:up)?on,"
    "^net [0-9]+(?: days)?$,"
    "zahlbar, zahlungs[a-z]*, paiement, reglement, betaling[a-z]*, pago, pagamento"
)
OTHER_PERIOD = phrases(
    "returns?, returned, claims?, shortages?, report(?:ed)?, warranty, refunds?, overdue, valid,"
    "re[ck]lama[a-z]*, garanti[a-z]*"
)
AT_ONCE = phrases("(?:up)?on receipt, immediate(?:ly)?, sofort, a reception, al contado")
COUNTED_FROM_ELSEWHERE = phrases(
    "eom, end of (?:the )?month, month end, (?:of|from|after) (?:delivery|receipt|statement),"
    "monatsende, fin de mois, fin de mes, fine mese, f m"
)
ANY_DATE = phrases(f"{_DATE}, dated, vom, du, del, le")
OTHER_DATE = re.compile(
    fold(
        "due|deliver|order|ship|period|print|valid|pay|fallig|liefer|leistung|bestell|auftrag|zahl"
        "|echeance|livraison|commande|limite|verval|lever|betaal|vencim|entrega|pedido|scaden"
        "|consegna|ordine"
    )
)

SELLER = phrases(
    "seller, supplier, vendor, (?:bill |invoice )?from, sold by, issued by, service provider,"
    "(?:remit|pay|payable) to, verkaufer, lieferant, rechnungssteller, vendeur, fournisseur,"
    "emetteur, leverancier, van, proveedor, emisor, fornitore, mittente, cedente(?:/prestatore)?"
)
REGISTERED = phrases(
    f"registered (?:office|in), company (?:reg(?:istration)? )?{_NO}, amtsgericht, hrb,"
    "siege social, rcs, registro mercantil, sede legale"
)
CONTACT = phrases("tel(?:ephone|efon|efono)?, phone, fax, www, e mail")
BUYER = phrases(
    "(?:bill|billed|invoice|invoiced|sold|ship|deliver) to, ^to, customer, client, buyer, attn,"
    "(?:billing|delivery|invoice|shipping) address, kaufer, kunde, [a-z]*empfanger,"
    "(?:rechnungs|liefer)(?:adresse|anschrift), adresse de (?:livraison|facturation), facturer? a,"
    "destinataire, klant, ^aan, (?:factuur|aflever)adres, cliente, facturar a, destinatario,"
    "spett(?: le|abile)?, cessionario"
)
LEGAL_FORM = phrases(
    "ltd, limited, plc, llp, llc, inc, corp, corporation, pty, pte, sdn bhd, gmbh(?: & co kg)?, ag,"
    "kg, ohg, ug, gbr, e k, s a r l, s a s, s a, eurl, b v, n v, v o f, bvba, s l u?, s r l, s p a,"
    "s n c, lda, ab, oy, aps, a/s, & co, & sons"
)
BANK = phrases(
    "iban, (?:bic|swift) (?::|code), sort code, bank (?:account|details), bankverbindung,"
    f"routing {_NO}"
)

DESCRIPTION_COLUMN = phrases(
    "(?:item )?desc(?:ription)?, items?(?: name)?, products?, services?, details, particulars,"
    "goods, activity, [a-z]*beschreibung, [a-z]*bezeichnung, artikel, leistung, produkt,"
    "designation, libelle, articles?, produits?, [a-z]*omschrijving, descripcion, concepto,"
    "articulo, producto, descrizione, articolo, prodotto"
)
CODE_COLUMN = phrases(
    f"(?:item|product|part|stock|art|artikel|article|cat) (?:{_NO}|code), sku, code, ref,"
    "reference, referencia, codigo, codice(?: articolo)?, cod(?: art)?"
)
QUANTITY_COLUMN = phrases(
    "qty, quantity, quant, units, hours, hrs, menge, anzahl, anz, quantite, qte, aantal,"
    "hoeveelheid, cantidad, cant, unidades, uds, quantita, q ta, qt"
)
DELIVERED_COLUMN = phrases(
    "delivered, shipped, supplied, d[ei]spatched, geliefert, liefermenge, livree?s?, geleverd,"
    "entregad[oa]s?, servid[oa]s?, consegnat[oa]"
)
PRICE_COLUMN = phrases(
    "(?:unit |u |net )?(?:price|cost), rate, each, [a-z]*preis, prix(?: unitaire)?, p u,"
    "[a-z]*prijs, tarief, precio(?: unitario)?, prezzo(?: unitario)?"
)
AMOUNT_COLUMN = phrases(
    "amount, amt, (?:line |sub )?total(?: price)?, net, value, ext(?:ended)?(?: price)?,"
    "[a-z]*betrag, gesamt(?:preis)?, summe, [a-z]*wert, montant, prix total, bedrag,"
    "[a-z]*totaal, importe, importo, totale"
)
COUNTED = phrases(
    "items?, pieces, units, packages, parcels, cartons, artikel, colis, colli, bultos"
)
UNIT = phrases(
    "pcs?, pieces?, each, ea, units?, unit.s., box(?:es)?, packs?, bags?, cases?, rolls?, sets?,"
    "hours?, hrs?, days?, kg, stk, stuck, std, karton, pauschal, unites?, stuks?, uur, doos, uds?,"
    "unidades, cajas?, pz, pezzi, lit(?:er|re).?s?.?"
)

_TAX = (
    "(?:vat|[cis]?gst|hst|pst|qst|sst|tax|taxes|mwst|ust|mehrwertsteuer|umsatzsteuer|steuer|t v a"
    "|b t w|i v a|igic|impuestos?|impost[ae]|moms|tps|tvq)"
)
TAX = phrases(f"{_TAX}, {_TAX} (?:betrag|bedrag), cuota, (?:tva|mwst|btw)[a-z]+")
INCLUDING = phrases(
    "in[ck]l?, includ(?:ing|es|ed), inclusive?, inklusive, enthalten[a-z]*, davon, ttc, dont,"
    f"inclusief, waarvan, incluido, inclus[ao]?, di cui, with, con, mit, after(?= {_TAX})"
)
NET = phrases(
    "sub tota+le?, zwischensumme, [a-z]*netto[a-z]*, net, ht, hors taxes?, ex(?:[ck]l?)?,"
    f"exclu(?:ding|ded|sive|sief), (?:before|ohne|sin|senza|zonder) {_TAX}, taxable, untaxed,"
    "sous total, base(?: imponible)?, imponibile, positionssumme, warenwert, goods(?: total)?,"
    "grondslag, neto, totale merce"
)
TOTAL = phrases(
    "tota+le?, gesamt(?:betrag|summe|preis)?, rechnungs(?:betrag|summe),"
    "end(?:betrag|summe), summe,"
    "brutto[a-z]*, ttc, totaalbedrag, factuur(?:bedrag|totaal), gutschrifts?betrag, gross,"
    "invoice (?:amount|value), totalt, summa, razem"
)
DUE = phrases(
    "due, payable, to pay, balance, zahlbetrag, zu zahlen[a-z]*, a payer, a regler, te betalen,"
    "te voldoen, a pagar, da pagare, a pagare, total paid, att betala"
)
DISCOUNT = phrases(
    "discount, rebate, voucher, coupon, [a-z]*rabatt[a-z]*, nachlass, abschlag[a-z]*,"
    "remise, rabais,"
    "[a-z]*korting, descuento, dto, sconto, retencion, irpf, ritenuta, withholding"
)
CHARGE = phrases(
    "freight, shipping, delivery, carriage, postage, handling, surcharge, service charge,"
    "[a-z]*fracht[a-z]*, versand[a-z]*, verpackung[a-z]*, porto, zuschlag[a-z]*,"
    "transport[a-z]*, port,"
    "frais, livraison, verzend[a-z]*, vracht[a-z]*, bezorgkosten, portes, envio, spedizione,"
    "trasporto, spese, bollo"
)
ROUNDING = phrases("round(?:ing| off), rundung, arrondi, afronding, redondeo, arrotondamento")
PAID = phrases(
    "^(?:amount |less )?(?:paid|payments?(?! due)), (?:already|previously) paid, deposit,"
    "pre(?:paid|payment), advance payment, anzahlung(?:en)?, bezahlt, acompte, deja regle,"
    "aanbetaling, reeds betaald, anticipo, acconto"
)
NOT_A_CHARGE = phrases(
    "^(?:amount |less )?(?:paid|payments?|cash|change|deposit), tender(?:ed)?, qty, quantity,"
    "weight, gewicht, poids, (?:carried|brought) forward, previous, savings?, ubertrag, skonto,"
    "anzahlung(?:en)?, bezahlt, gegeben, ruckgeld, acompte, a reporter, capital, aanbetaling,"
    "anticipo, suma y sigue, acconto, riporto, arrears, overdue, past due, on account,"
    "ruckstand, arrieres, achterstand, atrasos, arretrati"
)
