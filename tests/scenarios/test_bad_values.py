"""A bad value in a form or a command is answered with the field, the cause and the cure."""

from tests.support import shop

LONG = "x" * 201
ORDER = {"Supplier": shop.DAIRY, "Items": "OAT; 12"}
INVOICE = {
    "Supplier": shop.DAIRY,
    "Invoice number": "A1",
    "Invoice date": "2027-01-05",
    "Lines": "Milk; 1; 10",
    "Total": "10",
}
BAD_FORMS = [
    ("Purchase order", ORDER | {"Items": ""}, "Items needs at least 1 line."),
    ("Purchase order", ORDER | {"Items": "OAT; -1"}, "Quantity of OAT must be more than 0."),
    ("Purchase order", ORDER | {"Items": "; 4"}, "SKU on line 1 of Items is missing. Fill it in."),
    ("Purchase order", ORDER | {"Items": "OAT, 4"}, "no Quantity. Write each line as SKU;"),
    ("Submit order", {"Order": LONG}, "Order is too long. Shorten it to 200 characters."),
    ("Close order", {"Order": LONG + "x"}, "Order is too long."),
    ("Goods receipt", {"Order": "PO-0001", "Items": "TEA; 0"}, "Quantity of TEA must be more"),
    ("Post receipt", {"Receipt": LONG}, "Receipt is too long."),
    ("Supplier invoice", INVOICE | {"Total": "£10"}, "Total must be a plain number, such as"),
    ("Supplier invoice", INVOICE | {"Currency": "£"}, "Currency must be written like 'GBP'."),
    ("Supplier invoice", INVOICE | {"Invoice number": LONG}, "Invoice number is too long."),
    ("Message supplier", {"Supplier": LONG, "Text": "Hello"}, "Supplier is too long."),
]  # fmt: skip


async def sent_back(world, shown, button, values, words):
    form = await world.form("mia", shown, button)
    await world.answer_to("mia", world.chat.submit("mia", form, values), holding=words)


async def test_every_blank_form_says_what_to_mend(world):
    menu = await world.ask("mia", "new", channel=None)

    for button, values, words in BAD_FORMS:
        await sent_back(world, menu, button, values, words)

    assert await world.states() == []


async def test_an_edit_names_a_line_as_its_form_does(world):
    card = await world.order("mia")

    words = "Quantity of Oat milk (in pieces; packs of 12) must be more than 0."
    await sent_back(world, card, "Edit", {"Quantity": "-12"}, words)

    assert await world.states() == ["pending"]


async def test_an_edit_that_is_rounded_back_says_why(world):
    card = await world.order("mia", "12 oat milk")

    words = "Oat milk: rounded up from 5 to 12, as it comes in packs of 12. Give another value"
    await sent_back(world, card, "Edit", {"Quantity": "5"}, words)
    reply = await world.ask("mia", "make it 7", thread=card.thread)
    await sent_back(world, card, "Edit", {"Supplier": shop.DAIRY.lower()}, "It was taken as")

    assert "rounded up from 7 to 12" in reply.text
    assert await world.states() == ["pending"]


async def test_dropping_every_line_of_a_delivery_does_not_receive_it_all(world):
    await world.carry_out("mia", "order 48 oat milk")
    await world.carry_out("mia", "submit PO-0001")
    card = await world.ask("mia", "receive PO-0001 12")

    await sent_back(world, card, "Edit", {"Quantity": "0"}, "That drops every line. Keep at least")

    assert world.now(card) == card


async def test_a_typed_command_gets_the_same_words(world):
    card = await world.order("mia")

    reply = await world.ask("mia", "make it 999,999,999", thread=card.thread)

    assert "Quantity of OAT must be 100,000,000 or less. Nothing was proposed." in reply.text


async def test_the_model_is_given_the_key_of_a_bad_argument(world):
    world.model.call("propose_purchase_order", **shop.order_of(0), rationale="Low.")
    world.model.call("propose_purchase_order", **shop.order_of(12), rationale="Low.")

    card = await world.ask("bea", "We need more oat milk, please")

    assert "items[0].quantity" in str(world.model.results())
    assert "Order 12 oat milk" in card.text
