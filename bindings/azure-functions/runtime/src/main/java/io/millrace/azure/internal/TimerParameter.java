package io.millrace.azure.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.millrace.engine.internal.call.Call;
import io.millrace.engine.internal.call.Incoming;
import io.millrace.timer.internal.TimerBindings;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Gives a timer function the JSON that Azure's host would, as text or as one of its own classes. */
record TimerParameter(Bodies.Reader reader) implements TriggerParameter {
    private static final Instant NEVER = Instant.parse("0001-01-01T00:00:00Z");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssxxx", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Override
    public Read read(Call call) {
        Incoming event = call.events().getFirst();
        String last =
                TIME.format(event.systemProperties().get(TimerBindings.LAST) instanceof Instant time ? time : NEVER);
        JsonObject schedule = new JsonObject();
        schedule.addProperty("AdjustForDST", true);
        JsonObject status = new JsonObject();
        status.addProperty("Last", last);
        status.addProperty("Next", TIME.format(event.enqueuedTime()));
        status.addProperty("LastUpdated", last);
        JsonObject info = new JsonObject();
        info.add("Schedule", schedule);
        info.add("ScheduleStatus", status);
        info.addProperty(
                "IsPastDue", Boolean.TRUE.equals(event.systemProperties().get(TimerBindings.PAST_DUE)));
        return new Read(call.events(), reader.read(info.toString().getBytes(UTF_8)));
    }
}
