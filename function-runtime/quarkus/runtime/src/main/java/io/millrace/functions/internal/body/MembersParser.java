package io.millrace.functions.internal.body;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Watches the names of one object go by. It puts loosely written names right, and refuses an object that lacks a
 * primitive, has a member twice, or is of another shape altogether. Jackson's own feature for letter case would let
 * {@code "E"} overwrite {@code "e"}, and it has none for the rest.
 */
final class MembersParser extends JsonParserDelegate {
    private final Members members;
    private final JavaType type;
    private final boolean[] seen;

    /** Whether some member must match. An object inside another may well hold only what the app has no use for. */
    private final boolean mustMatch;

    private boolean matched;
    private @Nullable String firstUnknown;

    /** 0 among the object's own names. */
    private int depth;

    private MembersParser(JsonParser source, Members members, JavaType type, boolean mustMatch) {
        super(source);
        this.members = members;
        this.type = type;
        this.seen = new boolean[members.size()];
        this.mustMatch = mustMatch;
    }

    static MembersParser over(JsonParser parser, Members members, JavaType type) throws IOException {
        boolean atStart = parser.hasToken(JsonToken.START_OBJECT);
        JsonParser source = parser;
        if (parser instanceof MembersParser outer) {
            // The inner object is read past the outer's parser, so that a token's cost does not grow with its depth.
            source = outer.delegate;
            outer.depth -= parser.hasToken(JsonToken.END_OBJECT) ? 0 : 1;
        }
        MembersParser watching = new MembersParser(
                source, members, type, atStart && !(parser instanceof MembersParser) && members.size() > 0);
        if (!atStart) {
            watching.watch(parser.currentToken());
        }
        return watching;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        return watch(delegate.nextToken());
    }

    @Override
    public @Nullable JsonToken nextValue() throws IOException {
        return nextToken() == JsonToken.FIELD_NAME ? nextToken() : currentToken();
    }

    @Override
    public JsonParser skipChildren() throws IOException {
        if (currentToken().isStructStart()) {
            delegate.skipChildren();
            watch(currentToken());
        }
        return this;
    }

    private @Nullable JsonToken watch(@Nullable JsonToken token) throws IOException {
        if (token == JsonToken.FIELD_NAME) {
            return depth == 0 ? name() : token;
        }
        if (token != null && token.isStructStart()) {
            depth++;
        } else if (token != null && token.isStructEnd() && depth-- == 0) {
            checkWhole();
        }
        return token;
    }

    private @Nullable JsonToken name() throws IOException {
        Members.Match match = members.match(delegate.currentName());
        if (match.index() == Members.UNKNOWN) {
            firstUnknown = requireNonNullElse(firstUnknown, delegate.currentName());
        } else if (!match.exact()) {
            delegate = restWithExactNames();
            return nextToken();
        } else if (seen[match.index()]) {
            throw BodyErrors.at(
                    this, "The member '%s' is there twice. Send it once.".formatted(members.name(match.index())));
        } else {
            seen[match.index()] = true;
            matched = true;
        }
        return JsonToken.FIELD_NAME;
    }

    /** The exact name may be still to come, so all of the rest must be read before a loose name can be trusted. */
    private JsonParser restWithExactNames() throws IOException {
        List<Map.Entry<String, TokenBuffer>> rest = new ArrayList<>();
        boolean[] exact = seen.clone();
        for (String name = delegate.currentName(); name != null; name = delegate.nextFieldName()) {
            delegate.nextToken();
            TokenBuffer value = new TokenBuffer(delegate);
            value.copyCurrentStructure(delegate);
            rest.add(Map.entry(name, value));
            Members.Match match = members.match(name);
            if (match.exact()) {
                exact[match.index()] = true;
            }
        }
        TokenBuffer renamed = new TokenBuffer(delegate);
        renamed.writeStartObject();
        for (var member : rest) {
            Members.Match match = members.match(member.getKey());
            if (match.index() == Members.UNKNOWN || match.exact() || !exact[match.index()]) {
                renamed.writeFieldName(
                        match.index() == Members.UNKNOWN ? member.getKey() : members.name(match.index()));
                renamed.append(member.getValue());
            }
        }
        renamed.writeEndObject();
        return renamed.asParserOnFirstToken();
    }

    private void checkWhole() throws IOException {
        if (mustMatch && !matched && firstUnknown != null) {
            throw BodyErrors.at(
                    this,
                    "No member matched. The body has '%s', but %s has %s. Take a type of the body's shape."
                            .formatted(firstUnknown, BodyErrors.name(type), members));
        }
        SettableBeanProperty missing = members.missing(seen);
        if (missing != null) {
            JsonMappingException error =
                    BodyErrors.at(this, BodyErrors.noValue(missing.getType().getRawClass()));
            error.prependPath(type.getRawClass(), missing.getName());
            throw error;
        }
    }
}
