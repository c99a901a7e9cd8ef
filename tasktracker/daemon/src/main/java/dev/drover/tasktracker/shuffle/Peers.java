package dev.drover.tasktracker.shuffle;

import dev.drover.protocol.security.Tls;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** How this worker reaches the shuffle servers of others. */
public final class Peers {
  private static final int PROBE_TIMEOUT_MILLIS = 3_000;

  private final WorkerSecurity security;

  public Peers(WorkerSecurity security) {
    this.security = security;
  }

  /**
   * A worker that advertises loopback reaches the JobTracker that way, so it is on the JobTracker's
   * machine, and the address by which this worker reaches the JobTracker leads to it too.
   */
  public String dialAddress(String advertised) {
    return advertised.equals(HostAndPort.LOOPBACK) && security.spansMachines()
        ? security.trackerAddress().host()
        : advertised;
  }

  /** The certificate that vouches for other workers; empty if fetches are not encrypted. */
  public String authorityPem() {
    String authority = security.credential().authorityPem();
    return authority == null || !security.spansMachines() ? "" : authority;
  }

  /** Makes the exchange that a fetch would, and fails as a fetch would. */
  public void probe(String advertised, int port) throws IOException {
    try (Socket plain = new Socket()) {
      plain.connect(new InetSocketAddress(dialAddress(advertised), port), PROBE_TIMEOUT_MILLIS);
      plain.setSoTimeout(PROBE_TIMEOUT_MILLIS);
      Socket socket =
          authorityPem().isEmpty()
              ? plain
              : Tls.secureToWorker(Tls.clientContext(authorityPem()), plain);
      new DataOutputStream(socket.getOutputStream()).writeInt(0);
      if (new DataInputStream(socket.getInputStream()).readInt() != 0) {
        throw new IOException("what answers is not a Drover shuffle server");
      }
    }
  }
}
