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
 * then, in a cluster with TLS, the authority's certificate, and for a worker its own certificate
 * and key.
 *
 * @param address where the JobTracker is, unless the holder is on its machine
 * @param authorityPem the certificate that vouches for the cluster; null if it is on loopback only
 * @param identity what a worker in a cluster with TLS proves itself with
 */
public record Credential(
    String name,
    String token,
    @Nullable HostAndPort address,
    @Nullable String authorityPem,
    @Nullable TlsIdentity identity) {
  /** The environment variable that names a client's credential file. */
  public static final String VARIABLE = "DROVER_CREDENTIAL";

  private static final String PEM_START = "-----BEGIN";

  public Credential(
      String name, String token, @Nullable HostAndPort address, @Nullable String authorityPem) {
    this(name, token, address, authorityPem, null);
  }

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
  public static Credential parse(String saved) {
    String text = tidy(saved);
    int certificate = text.indexOf(PEM_START);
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
    String tracker = fields.get("jobtracker");
    HostAndPort address = tracker == null ? null : HostAndPort.parse(tracker);
    int key = text.indexOf(PEM_START + " PRIVATE KEY");
    if (key < 0) {
      return new Credential(
          name, token, address, certificate < 0 ? null : text.substring(certificate));
    }
    int ownCertificate = text.lastIndexOf(PEM_START, key - 1);
    if (ownCertificate <= certificate) {
      throw new IllegalArgumentException("a certificate is missing");
    }
    String authority = text.substring(certificate, ownCertificate);
    TlsIdentity identity =
        new TlsIdentity(text.substring(ownCertificate, key), text.substring(key), authority);
    return new Credential(name, token, address, authority, identity);
  }

  /** The text of the file, token included. */
  public String format() {
    return "# A Drover credential. Keep it private: whoever reads it can act in its name.\n"
        + ("name = " + name + "\ntoken = " + token + "\n")
        + (address == null ? "" : "jobtracker = " + address + "\n")
        + (authorityPem == null ? "" : authorityPem)
        + (identity == null ? "" : identity.certificatePem() + identity.keyPem());
  }

  public Credential withAddress(HostAndPort tracker) {
    return new Credential(name, token, tracker, authorityPem, identity);
  }

  public void write(Path file) {
    PrivateFiles.write(file, format());
  }

  @Override
  public String toString() {
    return "the credential of " + name;
  }

  /** Undoes what editors and mail programs do to lines, which the readers of PEM would refuse. */
  private static String tidy(String text) {
    StringBuilder tidy = new StringBuilder();
    for (String line : text.replace('\u00A0', ' ').lines().toList()) {
      if (!line.isBlank()) {
        tidy.append(line.strip()).append('\n');
      }
    }
    return tidy.toString();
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
