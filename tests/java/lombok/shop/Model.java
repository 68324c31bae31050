package shop;

import java.util.List;
import java.util.Map;
import lombok.*;
import lombok.experimental.*;
import lombok.Value;
import lombok.Builder;
import lombok.With;

@Data class Customer {
    static int count;
    private final String id;
    @NonNull private String name;
    private boolean active;
    private boolean isVip;
    private Boolean verified;
    @Getter(AccessLevel.NONE) @Setter(AccessLevel.NONE) private String secret;
    private Address address;

    String getName() { return name; }
}

@Value @With class Address {
    String city;
    int zip;
    String country = "NL";
}

@Getter @Setter @Accessors(fluent = true) class Fluent {
    private Address home;
}

@Getter @Setter @Accessors(chain = true, prefix = "m") class Prefixed {
    private int mSize;
    private int other;
}

@Builder(toBuilder = true) @Getter class Order<T> {
    T item;
    @Singular List<Address> addresses;
    @Singular("entry") Map<String, Integer> quantities;
    @Builder.Default private final int priority = 1;
}

@NoArgsConstructor @AllArgsConstructor(staticName = "of") @ToString @EqualsAndHashCode class Coupon {
    String code;
    int percent;
}

class Parcel {
    @Builder(builderMethodName = "pack", buildMethodName = "done", setterPrefix = "with")
    Parcel(Address to) {}
    void send() {}
}

@SuperBuilder @Getter class Vehicle {
    String plate;
}

@SuperBuilder @Getter class Van extends Vehicle {
    int load;
}

@UtilityClass class Taxes {
    int rate() { return 21; }
}

@RequiredArgsConstructor @FieldDefaults(makeFinal = true, level = AccessLevel.PRIVATE) class Service {
    Customer customer;
}

@FieldNameConstants @ToString(exclude = "note") @EqualsAndHashCode(callSuper = true) @Getter class Invoice extends Coupon {
    Address payer;
    String note;
    transient int cachedTotal;
    @EqualsAndHashCode.Exclude @FieldNameConstants.Exclude long printedAt;
}

interface Ledger {
    int balance(String account);
}

class Office {
    @lombok.experimental.Delegate private Ledger ledger;
}

class Labels {
    public static String shout(String text, int times) { return text; }
}

@ExtensionMethod(Labels.class) class Printer {
    String banner(String title) { return title.shout(2); }
    int owed(Office office) { return office.balance(Invoice.Fields.payer); }
}
