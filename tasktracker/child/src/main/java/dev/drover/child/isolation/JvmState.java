package dev.drover.child.isolation;

import java.io.InputStream;
import java.net.URLConnection;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The JDK's settings that tasks commonly change, as they were when the JVM started. */
public final class JvmState {
  private final InputStream input = System.in;
  private final Locale locale = Locale.getDefault();
  private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
  private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);

  /** Comes before the properties, since the first look at the zone sets one. */
  private final TimeZone zone = TimeZone.getDefault();

  private final Properties properties = (Properties) System.getProperties().clone();

  public JvmState() {
    // The JDK would hold every job's jar open for good once a resource in it was read.
    URLConnection.setDefaultUseCaches("jar", false);
  }

  public void restore() {
    if (!System.getProperties().equals(properties)) {
      System.setProperties((Properties) properties.clone());
    }
    System.setIn(input);
    Locale.setDefault(locale);
    Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
    Locale.setDefault(Locale.Category.FORMAT, formatLocale);
    TimeZone.setDefault(zone);
    Thread.setDefaultUncaughtExceptionHandler(null);
  }
}
