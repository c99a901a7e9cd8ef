package dev.drover.product.faults;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A bad network: passes on what arrives at a second loopback address to the same port on the first.
 */
final class Relay implements AutoCloseable {
  static final String ADDRESS = "127.0.0.2";

  private final ServerSocket server;
  private final AtomicLong bytesUntilFlip = new AtomicLong(-1);
  private volatile boolean cut;

  Relay(int port) throws IOException {
    server = new ServerSocket(port, 0, InetAddress.getByName(ADDRESS));
    inBackground(
        () -> {
          while (true) {
            connect(server.accept());
          }
        });
  }

  void flipOneBitAfter(long replyBytes) {
    bytesUntilFlip.set(replyBytes);
  }

  boolean hasFlipped() {
    return bytesUntilFlip.get() < 0;
  }

  void setCut(boolean isCut) {
    cut = isCut;
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void connect(Socket client) throws IOException {
    Socket worker = new Socket(InetAddress.getLoopbackAddress(), server.getLocalPort());
    inBackground(() -> copy(client, worker, new AtomicLong(-1)));
    inBackground(() -> copy(worker, client, bytesUntilFlip));
  }

  private void copy(Socket from, Socket to, AtomicLong untilFlip) throws IOException {
    try (from;
        to) {
      InputStream in = from.getInputStream();
      byte[] buffer = new byte[8192];
      for (int length; (length = in.read(buffer)) >= 0 && !cut; ) {
        long offset = untilFlip.getAndAdd(-length);
        if (offset >= 0 && offset < length) {
          buffer[(int) offset] ^= 1;
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    }
  }

  private interface SocketWork {
    void run() throws IOException;
  }

  private static void inBackground(SocketWork work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // Each thread ends this way, when its socket closes.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
