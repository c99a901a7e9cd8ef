package dev.drover.child.shuffle;

import dev.drover.protocol.message.FetchRequest;
import dev.drover.protocol.message.SegmentHeader;
import dev.drover.protocol.security.Tls;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A connection to a worker's shuffle server, speaking {@code shuffle.proto}. */
final class ShuffleConnection implements Closeable {
  private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
  private static final int READ_TIMEOUT_MILLIS = 30_000;
  private static final int MAX_HEADER_BYTES = 1 << 16;

  private final Socket socket;
  private final DataInputStream in;

  ShuffleConnection(String host, int port, @Nullable SSLContext tls) throws IOException {
    Socket plain = new Socket(Proxy.NO_PROXY);
    try {
      plain.connect(new InetSocketAddress(host, port), CONNECT_TIMEOUT_MILLIS);
      plain.setSoTimeout(READ_TIMEOUT_MILLIS);
      plain.setTcpNoDelay(true);
      socket = tls == null ? plain : Tls.secureToWorker(tls, plain);
      in = new DataInputStream(new BufferedInputStream(new Paced(socket.getInputStream())));
    } catch (IOException e) {
      plain.close();
      throw e;
    }
  }

  void send(FetchRequest request) throws IOException {
    byte[] message = request.toByteArray();
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + message.length);
    socket.getOutputStream().write(frame.putInt(message.length).put(message).array());
  }

  SegmentHeader readHeader() throws IOException {
    int length = in.readInt();
    if (length < 0 || length > MAX_HEADER_BYTES) {
      throw new IOException("the reply is not in the shuffle's format");
    }
    byte[] message = new byte[length];
    in.readFully(message);
    SegmentHeader header = SegmentHeader.parseFrom(message);
    if (header.getStoredLength() < 0) {
      throw new IOException("the reply has a negative length");
    }
    return header;
  }

  /** Returns the stream of the bytes that follow a header. */
  InputStream content() {
    return in;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Gives up on a worker that answers, but too slowly ever to finish. */
  private static final class Paced extends FilterInputStream {
    private static final long MIN_BYTES_PER_MILLISECOND = 16;

    private long bytes;
    private long waitedNanos;

    Paced(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      long start = System.nanoTime();
      int count = in.read(target, offset, length);
      waitedNanos += System.nanoTime() - start;
      bytes += Math.max(0, count);
      if (waitedNanos / 1_000_000 > READ_TIMEOUT_MILLIS + bytes / MIN_BYTES_PER_MILLISECOND) {
        throw new SocketTimeoutException("it sends less than 16 kB a second");
      }
      return count;
    }
  }
}
