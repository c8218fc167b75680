package greetings;

import java.util.function.Function;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class GreetingsApp {
    @Bean
    Function<String, String> greet(@Value("${greeting}") String greeting) {
        return name -> greeting + ", " + name;
    }
}
