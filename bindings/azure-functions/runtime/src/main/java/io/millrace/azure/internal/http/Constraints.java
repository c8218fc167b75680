package io.millrace.azure.internal.http;

import java.math.BigInteger;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The conditions that a route can put on a parameter, by ASP.NET's names. */
final class Constraints {
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d{1,19}");
    private static final Pattern GUID =
            Pattern.compile("\\p{XDigit}{32}|[{(]?\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}[})]?");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d[\\d,]*+(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");

    private Constraints() {}

    /** Throws {@link IllegalArgumentException} with the end of a sentence about the route. */
    static Predicate<String> named(String name, String argument) {
        try {
            return switch (name.toLowerCase(Locale.ROOT)) {
                case "int" -> between(Integer.MIN_VALUE, Integer.MAX_VALUE);
                case "long" -> between(Long.MIN_VALUE, Long.MAX_VALUE);
                case "min" -> between(number(argument, 0), Long.MAX_VALUE);
                case "max" -> between(Long.MIN_VALUE, number(argument, 0));
                case "range" -> between(number(argument, 0), number(argument, 1));
                case "minlength" -> length(number(argument, 0), Long.MAX_VALUE);
                case "maxlength" -> length(0, number(argument, 0));
                case "length" -> length(number(argument, 0), number(argument, argument.contains(",") ? 1 : 0));
                case "decimal", "double", "float" -> NUMBER.asMatchPredicate();
                case "bool" -> Pattern.compile("(?i)true|false").asMatchPredicate();
                case "alpha" -> Pattern.compile("[A-Za-z]*").asMatchPredicate();
                case "guid" -> GUID.asMatchPredicate();
                case "datetime" -> Constraints::isADate;
                case "required" -> length(1, Long.MAX_VALUE);
                case "regex" ->
                    Pattern.compile(argument, Pattern.CASE_INSENSITIVE).asPredicate();
                default -> throw new IllegalArgumentException("has the unknown constraint '" + name + "'");
            };
        } catch (NumberFormatException | IndexOutOfBoundsException | PatternSyntaxException bad) {
            throw new IllegalArgumentException(
                    "has a constraint '" + name + "' that cannot take '" + argument + "'", bad);
        }
    }

    private static long number(String arguments, int index) {
        return Long.parseLong(arguments.split(",", -1)[index].strip());
    }

    private static Predicate<String> between(long least, long most) {
        return text -> WHOLE.matcher(text).matches()
                && new BigInteger(text).compareTo(BigInteger.valueOf(least)) >= 0
                && new BigInteger(text).compareTo(BigInteger.valueOf(most)) <= 0;
    }

    private static Predicate<String> length(long least, long most) {
        return text -> text.length() >= least && text.length() <= most;
    }

    /** ISO 8601, with or without a time. */
    private static boolean isADate(String text) {
        try {
            (text.length() > "2026-01-31".length() ? DateTimeFormatter.ISO_DATE_TIME : DateTimeFormatter.ISO_DATE)
                    .parse(text.replace(' ', 'T'));
            return true;
        } catch (DateTimeParseException none) {
            return false;
        }
    }
}
