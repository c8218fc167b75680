package io.millrace.blob.deployment.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.BlobInput;
import io.millrace.api.BlobOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.Output;
import io.quarkus.test.QuarkusUnitTest;
import jakarta.inject.Singleton;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PathMistakesTest {
    @RegisterExtension
    static final QuarkusUnitTest APP = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClasses(Wrong.class, Note.class))
            .assertException(failure -> assertThat(failure)
                    .hasMessageContainingAll(
                            "6 mistakes",
                            "{auther}, which is not a member of PathMistakesTest$Note",
                            "does not start with a container's name",
                            "each would replace the one before. Add {partition} and {sequence}",
                            "a batch has no one body",
                            "each partition has the same numbers",
                            "which is no date pattern"));

    record Note(String author) {}

    @Singleton
    static class Wrong {
        @EventHubTrigger("a")
        void member(Note note, @BlobInput("box/{auther}") String text) {}

        @EventHubTrigger("b")
        void container(Note note, @BlobInput("{key}/name") String text) {}

        @EventHubTrigger("c")
        void overwrites(
                List<Note> notes,
                @BlobOutput("box/all.jsonl") Output<Note> all,
                @BlobInput("box/{author}") String text) {}

        @EventHubTrigger("d")
        void collides(
                Note note,
                @BlobOutput("box/{sequence}") Output<Note> one,
                @BlobOutput("box/{date:bb}") Output<Note> other) {}

        @EventHubTrigger("e")
        void right(
                String text,
                @BlobOutput("${container}/{body.any.thing}") Output<Note> one,
                @BlobInput("${path}") String other) {}
    }

    @Test
    void everyWrongPathFailsTheBuild() {
        throw new AssertionError("The build should have failed");
    }
}
