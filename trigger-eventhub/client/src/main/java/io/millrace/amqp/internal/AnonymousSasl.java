package io.millrace.amqp.internal;

import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.SaslListener;
import org.apache.qpid.proton.engine.Transport;

/** Lets anyone connect, as the service does: access comes only from tokens put on {@code $cbs}. */
public final class AnonymousSasl implements SaslListener {
    private AnonymousSasl() {}

    public static void request(Sasl sasl) {
        sasl.client();
        sasl.setMechanisms("ANONYMOUS");
    }

    public static void serve(Sasl sasl) {
        sasl.server();
        // The JavaScript client skips SASL when it has a finished token, and .NET calls anonymous MSSBCBS.
        sasl.allowSkip(true);
        sasl.setMechanisms("MSSBCBS", "ANONYMOUS");
        sasl.setListener(new AnonymousSasl());
    }

    @Override
    public void onSaslInit(Sasl sasl, Transport transport) {
        sasl.done(Sasl.PN_SASL_OK);
    }

    @Override
    public void onSaslMechanisms(Sasl sasl, Transport transport) {}

    @Override
    public void onSaslChallenge(Sasl sasl, Transport transport) {}

    @Override
    public void onSaslResponse(Sasl sasl, Transport transport) {}

    @Override
    public void onSaslOutcome(Sasl sasl, Transport transport) {}
}
