package io.millrace.common.internal;

import java.time.Duration;
import java.util.Locale;

/** Numbers as people read them. */
public final class Words {
    private Words() {}

    /** As in "1 event" and "18,816 events". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** As in "45s", "3m" and "2d". */
    public static String rounded(Duration age) {
        return age.toHours() >= 48
                ? age.toDays() + "d"
                : age.toMinutes() >= 120
                        ? age.toHours() + "h"
                        : age.toSeconds() >= 120 ? age.toMinutes() + "m" : age.toSeconds() + "s";
    }
}
