package io.millrace.examples.orders;

/** An order, as Gson reads it. */
public class Order {
    String id = "";
    String customer = "";
    double total;
}
