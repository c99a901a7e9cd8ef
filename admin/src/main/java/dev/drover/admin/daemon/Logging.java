package dev.drover.admin.daemon;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.layout.TTLLLayout;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.settings.Installation;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Logback's first configurator. Daemons go on to {@code logback.xml}. Commands and the embedded
 * cluster are spared the time to read it, and write only errors, to the standard error stream.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final String FILE_PROPERTY = "logback.configurationFile";

  /** Call before the first logger is made. */
  static void forDaemon(Installation installation, String daemon) {
    Path file = installation.conf().resolve("logback.xml");
    Path shipped = installation.home().resolve("conf/logback.xml");
    System.setProperty(FILE_PROPERTY, (Files.exists(file) ? file : shipped).toString());
    System.setProperty("drover.log.dir", PrivateFiles.createFolder(installation.logs()).toString());
    System.setProperty("drover.log.name", daemon);
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
  }

  public static Path fileOf(Installation installation, String daemon) {
    return installation.logs().resolve(daemon + ".log");
  }

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    if (System.getProperty(FILE_PROPERTY) != null) {
      return ExecutionStatus.INVOKE_NEXT_IF_ANY;
    }
    TTLLLayout layout = new TTLLLayout();
    layout.setContext(context);
    layout.start();
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(context);
    appender.setTarget("System.err");
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(context);
    encoder.setLayout(layout);
    appender.setEncoder(encoder);
    appender.start();
    Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.ERROR);
    root.addAppender(appender);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }
}
