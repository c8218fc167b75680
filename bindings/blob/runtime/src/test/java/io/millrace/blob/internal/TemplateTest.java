package io.millrace.blob.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.store.internal.Blobs;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    @ParameterizedTest
    @ValueSource(strings = {"../x", "..", ".", "a/b", "/", "a\\..\\b", "é ?#", "%2e%2e", "x.", "a\nb", "\u0085"})
    void noValueLeavesItsFolder(String value) throws IOException {
        String path = Template.ofPath("box/in/{a}{b}").expand(expression -> Template.escape(value));

        assertThat(Blobs.checked(path).split("/")).hasSize(3).startsWith("box", "in");
        assertThat(Blobs.checked(
                        Template.ofPath("box/in/{a}{b}").expand(expression -> Template.escapeUnlessPlain(value))))
                .startsWith("box/in/");
        assertThat(URLDecoder.decode(Template.escape(value), StandardCharsets.ISO_8859_1))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"box", "{key}/a", "Box/a", "box//a", "box/../a", "box/{key", "box/{}", "box/a/"})
    void aPathThatNamesNoOneBlobIsRefused(String path) {
        assertThatThrownBy(() -> Template.ofPath(path)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void doubledBracesStandForThemselves() {
        assertThat(Template.parse("{{a}}-{b}").expand(String::toUpperCase)).isEqualTo("{a}-B");
    }
}
