package io.millrace.cli.internal.session;

import io.millrace.client.internal.HubClient;
import java.time.Duration;

/** Keeps a command's management reads of one hub within {@link HubClient#READS_PER_SECOND}, after a first burst. */
public final class ReadQuota {
    private int spent;

    public void await(int reads) throws InterruptedException {
        spent += reads;
        if (spent > HubClient.READS_AT_ONCE) {
            Thread.sleep(Duration.ofSeconds(reads).dividedBy(HubClient.READS_PER_SECOND));
        }
    }
}
