package shop;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.annotation.BindingName;
import com.microsoft.azure.functions.annotation.FunctionName;
import com.microsoft.azure.functions.annotation.QueueTrigger;
import com.microsoft.azure.functions.annotation.TimerTrigger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Each call leaves lines in a file of {@code SHOP_FOLDER}. While that has a file {@code hold-NAME}, calls of NAME do not end. */
public class Chores {
    @FunctionName("Ship")
    public void ship(
            @QueueTrigger(name = "parcel", queueName = "parcels", connection = "AzureWebJobsStorage") String parcel,
            @BindingName("DequeueCount") int count,
            ExecutionContext context)
            throws IOException, InterruptedException {
        context.getLogger().info("Shipping at the level INFO");
        note("ship", "began " + parcel + " " + count);
        if (parcel.equals("bad")) {
            throw new IllegalStateException("This parcel is bad");
        } else if (parcel.equals("exit")) {
            System.exit(7);
        }
        waitWhileHeld("ship");
        note("ship", "ended " + parcel + " " + count);
    }

    @FunctionName("Sweep")
    public void sweep(@TimerTrigger(name = "timer", schedule = "%SWEEP_SCHEDULE%") String timer)
            throws IOException, InterruptedException {
        note("sweep", "began " + timer);
        waitWhileHeld("sweep");
        note("sweep", "ended");
    }

    private static void waitWhileHeld(String name) throws InterruptedException {
        while (Files.exists(file("hold-" + name))) {
            Thread.sleep(20);
        }
    }

    private static void note(String name, String text) throws IOException {
        Files.writeString(
                file(name),
                ProcessHandle.current().pid() + " " + text + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    private static Path file(String name) {
        return Path.of(System.getenv().getOrDefault("SHOP_FOLDER", System.getProperty("java.io.tmpdir")), name);
    }
}
