package dev.drover.protocol.security;

import dev.drover.protocol.UserException;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a client or worker needs to call a JobTracker. Its file has lines of {@code key = value},
 * then the authority's certificate, if there is one.
 *
 * @param address where the JobTracker is, unless the holder is on its machine
 * @param authorityPem the certificate that vouches for the cluster; null if it is on loopback only
 */
public record Credential(
    String name, String token, @Nullable HostAndPort address, @Nullable String authorityPem) {
  /** The environment variable that names a client's credential file. */
  public static final String VARIABLE = "DROVER_CREDENTIAL";

  /** Where a client looks unless {@link #VARIABLE} is set. A JobTracker puts its owner's here. */
  public static Path clientFile(Installation installation) {
    return installation.credentials().resolve("client.credential");
  }

  public static Path workerFile(Installation installation) {
    return installation.credentials().resolve("worker.credential");
  }

  /** The credential that {@link #VARIABLE} names, or else the data folder's own, if it has one. */
  public static Optional<Credential> forClient(Installation installation) {
    String named = System.getProperty("drover.credential", System.getenv(VARIABLE));
    if (named != null && !named.isEmpty()) {
      return Optional.of(read(Path.of(named)));
    }
    Path own = clientFile(installation);
    return Files.exists(own) ? Optional.of(read(own)) : Optional.empty();
  }

  public static Credential read(Path file) {
    String text = PrivateFiles.read(file);
    requirePrivate(file);
    try {
      return parse(text);
    } catch (IllegalArgumentException e) {
      throw new UserException(
          file
              + " is not a Drover credential: "
              + e.getMessage()
              + ". Get a new one from 'drover credentials issue'.",
          e);
    }
  }

  /** The inverse of {@link #format}. Throws {@link IllegalArgumentException}. */
  public static Credential parse(String text) {
    int certificate = text.indexOf("-----BEGIN");
    Map<String, String> fields = new HashMap<>();
    for (String line : (certificate < 0 ? text : text.substring(0, certificate)).split("\n", -1)) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        fields.put(
            line.substring(0, equals).strip().toLowerCase(Locale.ROOT),
            line.substring(equals + 1).strip());
      }
    }
    String name = fields.getOrDefault("name", "");
    String token = fields.getOrDefault("token", "");
    if (name.isEmpty() || token.isEmpty()) {
      throw new IllegalArgumentException("it has no name or no token");
    }
    String address = fields.get("jobtracker");
    return new Credential(
        name,
        token,
        address == null ? null : HostAndPort.parse(address),
        certificate < 0 ? null : text.substring(certificate));
  }

  /** The text of the file, token included. */
  public String format() {
    return "# A Drover credential. Keep it private: whoever reads it can act in its name.\n"
        + ("name = " + name + "\ntoken = " + token + "\n")
        + (address == null ? "" : "jobtracker = " + address + "\n")
        + (authorityPem == null ? "" : authorityPem);
  }

  public void write(Path file) {
    PrivateFiles.write(file, format());
  }

  @Override
  public String toString() {
    return "the credential of " + name;
  }

  private static void requirePrivate(Path file) {
    try {
      if (Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
        throw new UserException(
            "Everyone on this machine can read the credential " + file + ". Run chmod 600 on it.");
      }
    } catch (IOException e) {
      throw new UserException("Cannot read the permissions of " + file + " (" + e + ").", e);
    }
  }
}
