package io.millrace.apps.jdbc;

import io.millrace.api.EventHubOutput;
import io.millrace.api.EventHubTrigger;
import io.millrace.api.ExactlyOnce;
import io.millrace.api.Ordering;
import io.millrace.testing.internal.Meter;
import jakarta.inject.Singleton;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Transactional;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** Each body becomes a row of {@code bodies}, and an output. A body that starts with "bad" breaks a constraint. */
@Singleton
class Inserts {
    private final DataSource database;
    private final EntityManager entities;
    private final Meter meter = new Meter();

    Inserts(DataSource database, EntityManager entities) {
        this.database = database;
        this.entities = entities;
    }

    @ExactlyOnce
    @Transactional
    @EventHubTrigger("events")
    @EventHubOutput("results")
    List<String> batches(List<String> bodies) throws SQLException {
        return insert("bodies", bodies);
    }

    @ExactlyOnce
    @Transactional
    @EventHubTrigger(value = "events", ordering = Ordering.KEY)
    @EventHubOutput("results")
    String entities(String body) {
        entities.persist(new Body(body));
        return body;
    }

    @ExactlyOnce
    @Transactional
    @EventHubTrigger(value = "events", split = "lines", ordering = Ordering.NONE)
    @EventHubOutput("results")
    List<String> envelopes(List<String> bodies) throws SQLException {
        return insert("bodies", bodies);
    }

    @ExactlyOnce
    @Transactional
    @EventHubTrigger("results")
    void seen(List<String> outputs) throws SQLException {
        insert("seen", outputs);
    }

    @Transactional
    @EventHubTrigger("events")
    void plainLoad(List<String> bodies) throws SQLException {
        meter.count(insert("bodies", bodies).size());
    }

    @ExactlyOnce
    @Transactional
    @EventHubTrigger("events")
    void onceLoad(List<String> bodies) throws SQLException {
        meter.count(insert("bodies", bodies).size());
    }

    private List<String> insert(String table, List<String> bodies) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO " + table + " VALUES (?)")) {
            for (String body : bodies) {
                insert.setString(1, body);
                insert.addBatch();
            }
            insert.executeBatch();
        }
        return bodies;
    }
}
