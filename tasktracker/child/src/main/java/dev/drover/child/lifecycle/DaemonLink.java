package dev.drover.child.lifecycle;

import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.ToChild;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The socket to the TaskTracker. An interrupt would close it, so no thread that runs a job's code
 * may use it.
 */
public final class DaemonLink {
  private final SocketChannel socket;
  private final InputStream in;

  private DaemonLink(SocketChannel socket) {
    this.socket = socket;
    this.in = new BufferedInputStream(new SocketInput());
  }

  public static DaemonLink connect(Path socketFile) throws IOException {
    return new DaemonLink(SocketChannel.open(UnixDomainSocketAddress.of(socketFile)));
  }

  /** Ends this JVM and whatever it started, without running a job's shutdown hooks. */
  public static void halt(int status) {
    try {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    } finally {
      Runtime.getRuntime().halt(status);
    }
  }

  /** Returns null once the TaskTracker has gone. */
  @Nullable ToChild receive() throws IOException {
    return ToChild.parseDelimitedFrom(in);
  }

  synchronized void send(FromChild.Builder message) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
    message.build().writeDelimitedTo(bytes);
    ByteBuffer buffer = ByteBuffer.wrap(bytes.toByteArray());
    while (buffer.hasRemaining()) {
      socket.write(buffer);
    }
  }

  /** The JDK's own stream over a channel blocks writers while it reads, before Java 19. */
  private final class SocketInput extends InputStream {
    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return socket.read(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
  }
}
