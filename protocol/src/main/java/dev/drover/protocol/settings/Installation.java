package dev.drover.protocol.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Where Drover's files are.
 *
 * @param home an unpacked release or a source checkout; never written to
 * @param data all state: journal, credentials, scratch, logs and pid files
 */
public record Installation(Path home, Path conf, Path data) {
  public static final String VERSION =
      Objects.requireNonNullElse(
          Installation.class.getPackage().getImplementationVersion(), "unpackaged");

  // The folders' names among system properties, and in a job's configuration.
  public static final String HOME_KEY = "drover.home";
  public static final String CONF_KEY = "drover.conf.dir";
  public static final String DATA_KEY = "drover.data.dir";

  /** Follows DROVER_HOME, DROVER_CONF_DIR and DROVER_DATA_DIR, or system properties like them. */
  public static Installation fromEnvironment() {
    Path home = folder(HOME_KEY, "DROVER_HOME", Path.of(""));
    Path defaultData = Path.of(System.getProperty("user.home"), ".drover");
    return new Installation(
        home,
        folder(CONF_KEY, "DROVER_CONF_DIR", home.resolve("conf")),
        folder(DATA_KEY, "DROVER_DATA_DIR", defaultData));
  }

  public Path lib() {
    Path released = home.resolve("lib");
    return Files.isDirectory(released) ? released : home.resolve("target/lib");
  }

  public Path siteFile() {
    return conf.resolve("drover-site.xml");
  }

  public Path credentials() {
    return data.resolve("credentials");
  }

  public Path logs() {
    return data.resolve("logs");
  }

  /** Holds HOST:PORT from when a JobTracker starts here until the cluster is stopped. */
  public Path trackerAddressFile() {
    return data.resolve("run/jobtracker.address");
  }

  private static Path folder(String property, String variable, Path otherwise) {
    String value = System.getProperty(property, System.getenv(variable));
    return (value == null || value.isEmpty() ? otherwise : Path.of(value)).toAbsolutePath();
  }
}
