package io.millrace.examples.clickstream;

/** A visitor's view of a page. */
public record Click(String visitor, String page) {}
