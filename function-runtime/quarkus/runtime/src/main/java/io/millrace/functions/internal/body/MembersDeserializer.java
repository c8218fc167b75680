package io.millrace.functions.internal.body;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Has Jackson read an object through a {@link MembersParser}. */
final class MembersDeserializer extends DelegatingDeserializer {
    private final BeanDescription type;
    private final boolean looseNames;

    /** Made at the first body, since the members are not all known before. */
    private volatile @Nullable Members members;

    MembersDeserializer(JsonDeserializer<?> bean, BeanDescription type, boolean looseNames) {
        super(bean);
        this.type = type;
        this.looseNames = looseNames;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> bean) {
        return new MembersDeserializer(bean, type, looseNames);
    }

    /** Its members are then mixed with those of the object around it. */
    @Override
    @SuppressWarnings("unchecked")
    public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer names) {
        return (JsonDeserializer<Object>) _delegatee.unwrappingDeserializer(names);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        // After a type id, the parser stands inside the object already.
        boolean isObject = parser.hasToken(JsonToken.START_OBJECT)
                || parser.hasToken(JsonToken.FIELD_NAME)
                || parser.hasToken(JsonToken.END_OBJECT);
        if (!isObject
                || !(_delegatee instanceof BeanDeserializerBase bean)
                || bean.getValueInstantiator().canCreateUsingDelegate()) {
            return super.deserialize(parser, context);
        }
        Members known = members;
        if (known == null) {
            known = new Members(bean, type, looseNames, context);
            members = known;
        }
        return bean.deserialize(MembersParser.over(parser, known, type.getType()), context);
    }
}
