package dev.drover.admin.remote;

import dev.drover.admin.credentials.Issuer;
import dev.drover.admin.daemon.TaskTrackerCommand;
import dev.drover.admin.site.Network;
import dev.drover.admin.site.Site;
import dev.drover.admin.site.WorkersFile.Host;
import dev.drover.protocol.UserException;
import dev.drover.protocol.security.Caller;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.PrivateFiles;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.settings.HostAndPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The worker on another machine, reached over SSH. Failures are {@link UserException}s. */
public final class RemoteWorker {
  /**
   * A host that is ready for its worker to start.
   *
   * @param tracker the address at which the host reached the JobTracker
   */
  public record Installed(String home, String data, HostAndPort tracker, boolean copied) {}

  /**
   * A worker that runs, and may not have registered yet.
   *
   * @param fresh false if it was running already
   */
  public record Started(String workerId, boolean fresh, String log) {}

  private final Site site;
  private final Host host;

  public RemoteWorker(Site site, Host host) {
    this.site = site;
    this.host = host;
  }

  /** Checks the host, and copies the programs unless it has the very same. */
  public Installed install(Shipment shipment, int trackerPort) {
    Optional<HostAndPort> configured = Network.configuredAddress(site);
    int port = configured.map(HostAndPort::port).orElse(trackerPort);
    List<String> inspect =
        new ArrayList<>(
            List.of(
                "inspect",
                shipment.fingerprint(),
                Long.toString(shipment.kilobytes()),
                Integer.toString(port)));
    inspect.addAll(configured.map(given -> List.of(given.host())).orElseGet(Network::ownAddresses));
    Map<String, String> found = call(inspect, HostScript.Input.NONE);
    HostAndPort tracker = new HostAndPort(HostScript.answer(found, "address"), port);
    Network.recordReached(site, tracker.host());
    boolean copied = !found.containsKey("home");
    Map<String, String> installed =
        copied ? call(List.of("receive", shipment.fingerprint()), shipment::writePrograms) : found;
    return new Installed(
        HostScript.answer(installed, "home"), HostScript.answer(found, "data"), tracker, copied);
  }

  /** Starts the worker with a new credential, unless it runs. One credential stays valid. */
  public Started start(Installed installed, Shipment shipment, Issuer issuer) {
    Credential credential =
        issuer.issue(new Caller("worker@" + host.name(), Role.WORKER), installed.tracker());
    boolean fresh = false;
    try {
      List<String> start =
          List.of(
              "start_worker",
              installed.home(),
              installed.tracker().toString(),
              credential.format(),
              TaskTrackerCommand.STARTED);
      String reply = HostScript.answer(call(start, shipment::writeSettings), "reply");
      fresh = reply.startsWith(TaskTrackerCommand.STARTED);
      return new Started(
          reply.substring(reply.lastIndexOf(' ') + 1), fresh, installed.data() + "/logs there");
    } finally {
      if (fresh) {
        issuer.registry().revokeOthers(credential.token());
      } else {
        issuer.registry().revokeToken(credential.token());
      }
    }
  }

  public void stop() {
    call(List.of("stop_worker"), HostScript.Input.NONE);
  }

  private Map<String, String> call(List<String> call, HostScript.Input input) {
    Path environment = site.installation().conf().resolve("drover-env.sh");
    List<String> locate =
        List.of(
            "locate",
            host.name(),
            Files.exists(environment) ? PrivateFiles.read(environment).replace("\r", "") : "",
            site.installation().home().toString());
    HostScript.Result result = HostScript.run(Ssh.bashOn(host), List.of(locate, call), input);
    if (result.exitCode() == Ssh.OWN_FAILURE) {
      throw new UserException(Ssh.explain(host, result.output()));
    }
    return result.answers();
  }
}
