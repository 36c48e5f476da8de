<?xml version="1.0"?>
<tryton>
    <data>
        <!-- An access record grants only the rights that it names. -->
        <record model="res.group" id="group_reader">
            <field name="name">okayed Reader</field>
        </record>
        <record model="ir.model.access" id="access_purchase_purchase_reader">
            <field name="model">purchase.purchase</field>
            <field name="group" ref="group_reader"/>
            <field name="perm_read" eval="True"/>
        </record>
        <record model="ir.model.access" id="access_stock_move_reader">
            <field name="model">stock.move</field>
            <field name="group" ref="group_reader"/>
            <field name="perm_read" eval="True"/>
        </record>
        <record model="ir.model.access" id="access_stock_shipment_in_reader">
            <field name="model">stock.shipment.in</field>
            <field name="group" ref="group_reader"/>
            <field name="perm_read" eval="True"/>
        </record>
        <record model="ir.model.access" id="access_account_invoice_reader">
            <field name="model">account.invoice</field>
            <field name="group" ref="group_reader"/>
            <field name="perm_read" eval="True"/>
        </record>

        <record model="res.group" id="group_auditor">
            <field name="name">okayed Auditor</field>
        </record>

        <record model="ir.model.access" id="access_receipt">
            <field name="model">okayed.receipt</field>
        </record>
        <record model="ir.model.access" id="access_receipt_auditor">
            <field name="model">okayed.receipt</field>
            <field name="group" ref="group_auditor"/>
            <field name="perm_read" eval="True"/>
        </record>

        <record model="ir.ui.view" id="receipt_view_list">
            <field name="model">okayed.receipt</field>
            <field name="type">tree</field>
            <field name="name">receipt_list</field>
        </record>
        <record model="ir.ui.view" id="receipt_view_form">
            <field name="model">okayed.receipt</field>
            <field name="type">form</field>
            <field name="name">receipt_form</field>
        </record>
        <record model="ir.action.act_window" id="act_receipts">
            <field name="name">okayed Receipts</field>
            <field name="res_model">okayed.receipt</field>
        </record>
        <menuitem action="act_receipts" sequence="100" id="menu_receipts"/>

        <record model="okayed.turn" id="turn"/>
        <record model="ir.model.access" id="access_turn">
            <field name="model">okayed.turn</field>
        </record>
    </data>
</tryton>
