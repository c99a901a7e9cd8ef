package dev.drover.tasktracker.pool;

import dev.drover.protocol.message.FromChild;
import dev.drover.protocol.message.LogStream;
import dev.drover.protocol.message.ToChild;
import java.nio.file.Path;

/** A child JVM. No method blocks. */
public interface Child {
  /** What a child does, in order, on the event loop. */
  interface Listener {
    void received(FromChild message);

    /** The last event. The JVM and all that it started are gone. */
    void exited(Exit exit);
  }

  /** Takes what the JVM writes to its own descriptors, on the threads that read them. */
  interface Output {
    Output DISCARD = (stream, data, length) -> {};

    void write(LogStream stream, byte[] data, int length);
  }

  interface Factory {
    Child start(JvmProfile profile, Listener listener);
  }

  /**
   * How a child ended.
   *
   * @param description completes "The child JVM ..."
   * @param outputTail the last of what it wrote to its own descriptors
   */
  record Exit(String description, String outputTail) {}

  /** Its own folder, which also marks the processes that it starts. */
  Path folder();

  void send(ToChild message);

  /** Also forgets the output so far. */
  void redirectOutput(Output output);

  void kill();
}
