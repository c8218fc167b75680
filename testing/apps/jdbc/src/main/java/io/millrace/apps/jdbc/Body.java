package io.millrace.apps.jdbc;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Its table has no key, whatever Hibernate is told. */
@Entity(name = "bodies")
public class Body {
    @Id
    String body;

    protected Body() {
        this("");
    }

    Body(String body) {
        this.body = body;
    }
}
