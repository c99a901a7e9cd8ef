package dev.drover.admin.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.joran.spi.JoranException;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoggingTest {
  @Test
  void theShippedSettingsRotateADaemonsLog(@TempDir Path logs) throws JoranException {
    LoggerContext context = new LoggerContext();
    context.setMDCAdapter(new LogbackMDCAdapter());
    context.putProperty("drover.log.dir", logs.toString());
    context.putProperty("drover.log.name", "daemon");
    JoranConfigurator configurator = new JoranConfigurator();
    configurator.setContext(context);
    configurator.doConfigure(new File(System.getProperty("drover.test.home"), "conf/logback.xml"));

    for (int megabyte = 0; megabyte < 25; megabyte++) {
      context.getLogger("test").info("x".repeat(1 << 20));
    }
    context.stop();

    assertThat(logs.toFile().list()).containsExactlyInAnyOrder("daemon.log", "daemon.log.1");
  }
}
