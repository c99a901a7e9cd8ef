package dev.drover.client.command;

import dev.drover.protocol.UserException;
import java.util.List;
import java.util.Objects;
import javax.xml.stream.XMLStreamException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.util.ConfigUtil;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.slf4j.LoggerFactory;

/** Prepares Hadoop's libraries in the JVM of a command. */
final class HadoopSetup {
  /** Their warnings are about nothing that a user of Drover can change, or are reported better. */
  private static final List<String> SILENT_LOGGERS =
      List.of(
          "org.apache.hadoop.util.NativeCodeLoader",
          "org.apache.hadoop.mapreduce.JobResourceUploader",
          "org.apache.hadoop.metrics2",
          "org.apache.hadoop.conf.Configuration");

  /** These are programs, whose log is their output. */
  private static final List<String> PROGRAM_LOGGERS =
      List.of("org.apache.hadoop.examples", "org.apache.hadoop.tools");

  private static boolean loggingConfigured;

  private HadoopSetup() {}

  /**
   * A driver's own log goes to standard error, with only the warnings of Hadoop's libraries. With
   * HADOOP_ROOT_LOGGER set, that level holds for all. Each thread calls this before it logs, since
   * SLF4J complains of calls that come while another thread is initialising it.
   */
  static synchronized void configureLogging() {
    if (!loggingConfigured) {
      if (System.getProperty("log4j.configuration") == null) {
        logToStandardError();
      }
      LoggerFactory.getILoggerFactory();
      loggingConfigured = true;
    }
  }

  private static void logToStandardError() {
    System.setProperty("log4j.defaultInitOverride", "true");
    String chosen = Objects.requireNonNullElse(System.getenv("HADOOP_ROOT_LOGGER"), "");
    Logger root = Logger.getRootLogger();
    PatternLayout layout =
        new PatternLayout(chosen.isEmpty() ? "%p %c{2}: %m%n" : "%d %p %c{2}: %m%n");
    root.addAppender(new ConsoleAppender(layout, ConsoleAppender.SYSTEM_ERR));
    root.setLevel(Level.toLevel(chosen.split(",", 2)[0], Level.INFO));
    Logger.getLogger("dev.drover.client.shaded").setLevel(Level.ERROR);
    if (chosen.isEmpty()) {
      Logger.getLogger("org.apache.hadoop").setLevel(Level.WARN);
      Logger.getLogger("BlockStateChange").setLevel(Level.WARN);
      for (String name : SILENT_LOGGERS) {
        Logger.getLogger(name).setLevel(Level.OFF);
      }
      for (String name : PROGRAM_LOGGERS) {
        Logger.getLogger(name).setLevel(Level.INFO);
      }
    }
  }

  static void showProgressOfLocalJobs() {
    Logger.getLogger("org.apache.hadoop.mapreduce.Job").setLevel(Level.INFO);
  }

  /** Makes drover-site.xml part of every configuration, and checks that the site files parse. */
  static Configuration loadSiteFiles() {
    ConfigUtil.loadResources();
    Configuration.addDefaultResource("drover-launcher.xml");
    Configuration.addDefaultResource("drover-site.xml");
    Configuration conf = new Configuration();
    try {
      conf.size();
      return conf;
    } catch (RuntimeException e) {
      if (e.getCause() instanceof XMLStreamException xml && xml.getLocation() != null) {
        throw new UserException(
            "Cannot read %s, line %d (%s). Correct the file and try again."
                .formatted(
                    xml.getLocation().getSystemId(),
                    xml.getLocation().getLineNumber(),
                    String.valueOf(xml.getMessage()).lines().findFirst().orElse("")),
            e);
      }
      throw e;
    }
  }
}
