package io.millrace.azure.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            api/Orders                        ; API/orders             ; {}
            api/orders                        ; api/orders/1           ;
            a/{id:int}                        ; a/-12                  ; {id=-12}
            a/{id:int}                        ; a/2147483648           ;
            a/{kind:alpha}/{id:int?}          ; a/toys                 ; {kind=toys}
            a/{kind:alpha}/{id:int?}          ; a/t0ys                 ;
            a/{page=1}                        ; a                      ; {page=1}
            a/{id:min(3):max(5)}              ; a/6                    ;
            a/{id:length(2,3)}                ; a/abc                  ; {id=abc}
            a/{*rest}                         ; a/b/c                  ; {rest=b/c}
            a/{*rest}                         ; a                      ; {}
            {name}.{type}                     ; a.b.json               ; {name=a.b, type=json}
            v{major:int}/x                    ; V2/x                   ; {major=2}
            v{major:int}/x                    ; v/x                    ;
            {zip:regex(^\\d{{3}}-\\d{{2}}$)}  ; 123-45                 ; {zip=123-45}
            {zip:regex(^\\d{{3}}$)}/{b}       ; 1234/x                 ;
            {a:regex(^(x|y)$):required}/{b?}  ; Y                      ; {a=Y}
            {id:guid}/{on:bool}/{at:datetime} ; 0f8fad5b-d9cb-469f-a165-70867728950e/TRUE/2026-01-31 ; {at=2026-01-31, id=0f8fad5b-d9cb-469f-a165-70867728950e, on=TRUE}
            """)
    void itMatchesAsInAspNet(String template, String path, String values) {
        assertThat(new Route(template).match(List.of(path.split("/"))).map(found -> new TreeMap<>(found).toString()))
                .isEqualTo(Optional.ofNullable(values));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a/{id            ; has a brace at character 3
            a/{id:min(x)}    ; cannot take 'x'
            {*rest}/more     ; goes on after
            {a}{b}           ; needs a segment to itself
            {a:regex(()}     ; cannot take '('
            """)
    void aMistakeIsNamed(String template, String message) {
        assertThatThrownBy(() -> new Route(template)).hasMessageContaining(message);
    }

    @Test
    void theMostSpecificIsTriedFirst() {
        assertThat(Stream.of("a/{*rest}", "a/{name}", "a/{id:int}", "a/new")
                        .map(Route::new)
                        .sorted(Route.MOST_SPECIFIC_FIRST)
                        .map(Route::toString))
                .containsExactly("/a/new", "/a/{id:int}", "/a/{name}", "/a/{*rest}");
    }
}
