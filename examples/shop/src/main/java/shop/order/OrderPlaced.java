package shop.order;

public record OrderPlaced(Order order) {}
