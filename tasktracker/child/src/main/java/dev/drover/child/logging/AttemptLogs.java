package dev.drover.child.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.log4j.AppenderSkeleton;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.spi.LoggingEvent;

/**
 * Sends the standard streams, and log4j with what leads to it (SLF4J and commons-logging), to the
 * files of the attempt that is running.
 */
public final class AttemptLogs {
  private static final String SKIP_LOG4J_SEARCH = "log4j.defaultInitOverride";

  private final CappedLog syslog = new CappedLog();
  private final CappedLog stdout = new CappedLog();
  private final CappedLog stderr = new CappedLog();
  private final PatternLayout layout;

  public AttemptLogs() {
    System.setProperty(SKIP_LOG4J_SEARCH, "true");
    LogManager.getRootLogger().setLevel(Level.OFF);
    System.clearProperty(SKIP_LOG4J_SEARCH);
    layout = new PatternLayout("%d{ISO8601} %p [%t] %c: %m%n");
  }

  /** Also undoes whatever the last attempt did to the streams, log levels and appenders. */
  public void start(Path folder, long limitBytes) {
    syslog.start(folder.resolve("syslog"), limitBytes);
    stdout.start(folder.resolve("stdout"), limitBytes);
    stderr.start(folder.resolve("stderr"), limitBytes);
    System.setOut(new PrintStream(new BufferedOutputStream(stdout), true));
    System.setErr(new PrintStream(new BufferedOutputStream(stderr), true));
    LogManager.resetConfiguration();
    LogManager.getRootLogger().setLevel(Level.INFO);
    LogManager.getRootLogger().addAppender(new SyslogAppender());
    // Drover ships no native library, so its absence is no news.
    LogManager.getLogger("org.apache.hadoop.util.NativeCodeLoader").setLevel(Level.ERROR);
  }

  public void setLevel(String name) {
    LogManager.getRootLogger().setLevel(Level.toLevel(name, Level.INFO));
  }

  public String stderrTail() {
    System.err.flush();
    return stderr.tail();
  }

  /** Completes the attempt's files. */
  public void finish() {
    System.out.flush();
    System.err.flush();
    syslog.finish();
    stdout.finish();
    stderr.finish();
  }

  private final class SyslogAppender extends AppenderSkeleton {
    SyslogAppender() {
      setLayout(AttemptLogs.this.layout);
    }

    @Override
    protected void append(LoggingEvent event) {
      StringBuilder text = new StringBuilder(getLayout().format(event));
      String[] stackTrace = event.getThrowableStrRep();
      for (int i = 0; stackTrace != null && i < stackTrace.length; i++) {
        text.append(stackTrace[i]).append('\n');
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      syslog.write(bytes, 0, bytes.length);
    }

    @Override
    public boolean requiresLayout() {
      return true;
    }

    @Override
    public void close() {}
  }
}
