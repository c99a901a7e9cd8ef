package dev.drover.tasktracker.pool;

import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.message.ToChild;
import dev.drover.tasktracker.concurrent.EventLoop;
import dev.drover.tasktracker.concurrent.Threads;
import dev.drover.tasktracker.storage.Folders;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A forked JVM. One thread sees it through its whole life: it starts it, reads its socket, and
 * clears up after it. Others write the socket and empty the pipes, so a child that has stopped
 * holds up nobody.
 */
final class ChildProcess implements Child {
  private static final Logger LOG = LoggerFactory.getLogger(ChildProcess.class);
  private static final long EXIT_WAIT_SECONDS = 5;
  private static final long PIPE_WAIT_MILLIS = 500;
  private static final int KILLED_EXIT_CODE = 128 + 9;

  private final Path folder;
  private final ProcessCensus census;
  private final EventLoop loop;
  private final Listener listener;
  private final ChildOutput output = new ChildOutput();
  private final BlockingQueue<ToChild> outbox = new LinkedBlockingQueue<>();
  private final List<Thread> pumps = new ArrayList<>();
  private final CompletableFuture<ProcessHandle> started = new CompletableFuture<>();

  ChildProcess(Path folder, ProcessCensus census, EventLoop loop, Listener listener) {
    this.folder = folder;
    this.census = census;
    this.loop = loop;
    this.listener = listener;
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public void send(ToChild message) {
    outbox.add(message);
  }

  @Override
  public void redirectOutput(Output destination) {
    output.redirect(destination);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The exit is reported by the child's own thread.
  public void kill() {
    started.thenAcceptAsync(this::destroy, loop::inBackground);
  }

  /** Returns when the child and its processes are gone. */
  void live(ChildCommand command, JvmProfile profile) {
    Exit exit = exitOf(command, profile);
    loop.execute(() -> listener.exited(exit));
    Folders.delete(folder);
  }

  private Exit exitOf(ChildCommand command, JvmProfile profile) {
    try {
      int code = run(command, profile);
      String hint = code == KILLED_EXIT_CODE ? " (killed by signal 9)" : "";
      return new Exit("exited with code " + code + hint, output.tail());
    } catch (IOException | InterruptedException | RuntimeException e) {
      return new Exit("could not be started (" + e + ")", output.tail());
    }
  }

  private int run(ChildCommand command, JvmProfile profile)
      throws IOException, InterruptedException {
    // A socket's path is limited to about 100 bytes, which a scratch folder may exceed.
    Path meeting = Files.createTempDirectory("drover-");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      Path socket = meeting.resolve("socket");
      server.bind(UnixDomainSocketAddress.of(socket));
      Process process = command.prepare(profile, folder, socket).start();
      try {
        adopt(process, server);
        try (SocketChannel channel = server.accept()) {
          server.close();
          Folders.delete(meeting);
          converse(channel);
        } catch (IOException e) {
          LOG.debug("Lost the socket of the child in {}: {}", folder, e.toString());
        }
        process.waitFor(EXIT_WAIT_SECONDS, TimeUnit.SECONDS);
      } finally {
        destroy(process.toHandle());
      }
      int code = process.waitFor();
      for (Thread pump : pumps) {
        pump.join(PIPE_WAIT_MILLIS);
      }
      return code;
    } finally {
      Folders.delete(meeting);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the server ends the wait for a dead JVM.
  private void adopt(Process process, ServerSocketChannel server) throws IOException {
    census.enrol(folder, process.toHandle());
    started.complete(process.toHandle());
    pumps.add(startThread(() -> output.pump(process.getInputStream(), LogStream.STDOUT)));
    pumps.add(startThread(() -> output.pump(process.getErrorStream(), LogStream.STDERR)));
    process.getOutputStream().close();
    process.toHandle().onExit().thenRun(() -> closeQuietly(server));
    ChildCommand.linkLogFiles(folder, process.pid());
  }

  private void converse(SocketChannel channel) throws IOException {
    Thread writer = startThread(() -> write(channel));
    try {
      InputStream in = new BufferedInputStream(Channels.newInputStream(channel));
      for (FromChild next; (next = FromChild.parseDelimitedFrom(in)) != null; ) {
        FromChild message = next;
        if (message.hasReady()) {
          census.killSubprocesses(folder);
        }
        loop.execute(() -> listener.received(message));
      }
    } finally {
      writer.interrupt();
    }
  }

  /** Writes to the channel itself: a stream on it would wait for the lock that the reader holds. */
  private void write(SocketChannel channel) {
    try {
      while (true) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        outbox.take().writeDelimitedTo(bytes);
        for (ByteBuffer rest = ByteBuffer.wrap(bytes.toByteArray()); rest.hasRemaining(); ) {
          channel.write(rest);
        }
      }
    } catch (IOException | InterruptedException gone) {
      // The reader notices too, and reports the exit.
    }
  }

  private void destroy(ProcessHandle jvm) {
    census.killTree(folder);
    jvm.destroyForcibly();
  }

  private static Thread startThread(Runnable work) {
    Thread thread = Threads.named("child-pipe").newThread(work);
    thread.start();
    return thread;
  }

  private static void closeQuietly(ServerSocketChannel server) {
    try {
      server.close();
    } catch (IOException e) {
      LOG.debug("Cannot close a child's socket", e);
    }
  }
}
