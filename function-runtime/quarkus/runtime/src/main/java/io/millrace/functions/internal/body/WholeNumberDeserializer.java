package io.millrace.functions.internal.body;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;

/** Lets {@code 3.0} be a whole number, as JavaScript and Python may write one, but not {@code 3.9}. */
final class WholeNumberDeserializer extends DelegatingDeserializer {
    WholeNumberDeserializer(JsonDeserializer<?> usual) {
        super(usual);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
        return new WholeNumberDeserializer(usual);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        if (!parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
                || context.isEnabled(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                || handledType() == Number.class) {
            return super.deserialize(parser, context);
        }
        TokenBuffer whole = context.bufferForInputBuffering(parser);
        try {
            whole.writeNumber(parser.getDecimalValue().longValueExact());
        } catch (ArithmeticException | NumberFormatException notWhole) {
            throw BodyErrors.at(
                    parser,
                    "%s does not fit a whole number. Make the member a double or a BigDecimal."
                            .formatted(parser.getText()));
        }
        return super.deserialize(whole.asParserOnFirstToken(), context);
    }
}
