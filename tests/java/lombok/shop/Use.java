package shop;

import lombok.val;

class Use {
    void data() {
        val customer = new Customer("1", "Ann");
        customer.setActive(customer.isActive());
        customer.setVip(customer.isVip());
        customer.getVerified();
        customer.getName();
        customer.getAddress().withZip(1).getCity();
        customer.toString();
    }

    void value() { new Address("Delft", 2611).getCountry(); }

    void accessors(Fluent fluent, Prefixed prefixed) {
        fluent.home(null).home().getZip();
        prefixed.setSize(1).getSize();
    }

    void builder(Address address) {
        Order.<Address>builder().item(address).address(address).entry("a", 1).clearAddresses().priority(2).build()
            .toBuilder().build().getItem().getZip();
    }

    void constructors() {
        new Coupon().equals(Coupon.of("a", 1));
        new Service(null);
    }

    void builderOnConstructor() { Parcel.pack().withTo(null).done().send(); }

    void superBuilder() { Van.builder().plate("a").load(1).build().getPlate(); }

    void utility() { Taxes.rate(); }
}
