package dev.drover.admin.credentials;

import dev.drover.admin.site.Network;
import dev.drover.admin.site.Site;
import dev.drover.protocol.UserException;
import dev.drover.protocol.rpc.TrackerAddress;
import dev.drover.protocol.security.Caller;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.CredentialRegistry;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.ClusterSettings;
import dev.drover.protocol.settings.HostAndPort;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Manages who may use the cluster. The JobTracker needs no restart. */
@Command(name = "credentials", description = "Issue, revoke and list credentials.")
public final class CredentialsCommand {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@-]{0,127}");

  @Command(description = "Write a new credential to a file that only you can read.")
  void issue(
      @Parameters(paramLabel = "NAME", description = "The owner of the holder's jobs.") String name,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              defaultValue = "user",
              description = "user (the default), admin or worker.")
          Role role,
      @Option(
              names = {"-o", "--output"},
              paramLabel = "FILE",
              description = "Default: NAME.credential.")
          @Nullable Path output,
      @Option(
              names = "--jobtracker",
              paramLabel = "HOST:PORT",
              description = "The address that the holder dials. Default: the one that workers do.")
          @Nullable HostAndPort tracker) {
    if (!NAME.matcher(name).matches()) {
      throw new UserException(
          "'" + name + "' cannot be a name. Use up to 128 letters, digits and . _ @ -");
    }
    Path file = output == null ? Path.of(name + ".credential") : output;
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new UserException(file + " exists. Remove it, or name another file with --output.");
    }
    Path folder = file.toAbsolutePath().resolveSibling(".").normalize();
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new UserException("Cannot write in " + folder + ". Name another file with --output.");
    }
    Site site = Site.load();
    Issuer issuer = new Issuer(site.installation(), site.settings());
    issuer
        .issue(new Caller(name, role), tracker == null ? addressOf(site, issuer) : tracker)
        .write(file);
    System.out.println("Wrote the credential of " + name + " to " + file + ".");
    System.out.println(
        role == Role.WORKER
            ? "Copy it to the new worker, and run there: drover tasktracker --credential FILE"
            : "Hand it over privately. Its holder sets " + Credential.VARIABLE + " to its path.");
  }

  @Command(description = "Withdraw every credential with this name, at once.")
  void revoke(@Parameters(paramLabel = "NAME", description = "As 'list' shows it.") String name) {
    Site site = Site.load();
    CredentialRegistry registry = new Issuer(site.installation(), site.settings()).registry();
    if (registry.list().stream().noneMatch(holder -> holder.name().equals(name))) {
      throw new UserException(
          "No credential has the name '" + name + "'. See 'drover credentials list'.");
    }
    registry.revoke(name);
    registry.awaitEffect();
    System.out.println("Revoked the credentials of " + name + ".");
    if (name.equals(TrackerSecurity.LOCAL_WORKER)
        || name.equals(Credential.read(Credential.clientFile(site.installation())).name())) {
      System.out.println("This machine used one of them. Restart the cluster to have it replaced.");
    }
  }

  @Command(description = "Show the name and role of each valid credential.")
  void list() {
    Site site = Site.load();
    System.out.printf("%-8s%s%n", "ROLE", "NAME");
    for (Caller holder : new Issuer(site.installation(), site.settings()).registry().list()) {
      System.out.printf("%-8s%s%n", holder.role().name().toLowerCase(Locale.ROOT), holder.name());
    }
  }

  private static HostAndPort addressOf(Site site, Issuer issuer) {
    return site.settings()
        .get(ClusterSettings.JOBTRACKER_ADDRESS)
        .or(
            () ->
                TrackerAddress.read(site.installation())
                    .map(
                        local ->
                            issuer.spansMachines()
                                ? Network.publicAddress(site, local.port())
                                : local))
        .orElseThrow(
            () ->
                new UserException(
                    "The cluster is stopped, so its address is unknown. Start it, or pass"
                        + " --jobtracker HOST:PORT."));
  }
}
