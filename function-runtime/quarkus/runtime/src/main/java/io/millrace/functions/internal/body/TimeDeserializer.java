package io.millrace.functions.internal.body;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.StdDateFormat;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.Date;
import java.util.Set;

/** Hands Jackson a time in ISO 8601, however it was written. A member with a format of its own is left to that. */
final class TimeDeserializer extends DelegatingDeserializer {
    static final Set<Class<?>> TYPES = Set.of(
            Instant.class,
            OffsetDateTime.class,
            ZonedDateTime.class,
            Date.class,
            Calendar.class,
            Timestamp.class,
            LocalDate.class);

    TimeDeserializer(JsonDeserializer<?> usual) {
        super(usual);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
        return new TimeDeserializer(usual);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property)
            throws JsonMappingException {
        JsonDeserializer<?> ours = super.createContextual(context, property);
        JsonFormat.Value format = findFormatOverrides(context, property, handledType());
        boolean chosen = format.hasPattern()
                || format.getFeature(JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS) != null
                || !context.isEnabled(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
                || (isLegacy() && !(context.getConfig().getDateFormat() instanceof StdDateFormat));
        return chosen ? ours.getDelegatee() : ours;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        if (handledType() == LocalDate.class) {
            if (parser.currentToken().isNumeric()) {
                throw BodyErrors.at(parser, parser.getText() + " could be many days. Send it as in \"2026-01-31\".");
            }
            return super.deserialize(parser, context);
        }
        boolean readable = parser.currentToken().isNumeric() || parser.hasToken(JsonToken.VALUE_STRING);
        if (!readable || Timestamps.isIsoInUtc(parser.getText())) {
            return super.deserialize(parser, context);
        }
        TokenBuffer iso = context.bufferForInputBuffering(parser);
        try {
            // Jackson reads a Date with no zone in the mapper's, as the app may count on.
            iso.writeString(
                    isLegacy() && Timestamps.lacksZone(parser.getText())
                            ? parser.getText().replace(' ', 'T')
                            : Timestamps.toIso(parser.getText()));
        } catch (DateTimeException unclear) {
            throw BodyErrors.at(parser, String.valueOf(unclear.getMessage()));
        }
        return super.deserialize(iso.asParserOnFirstToken(), context);
    }

    private boolean isLegacy() {
        return !Temporal.class.isAssignableFrom(handledType());
    }
}
