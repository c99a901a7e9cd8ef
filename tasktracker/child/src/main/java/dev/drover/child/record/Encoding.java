package dev.drover.child.record;

import java.io.IOException;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keys or the values of map output into bytes and back, through the job's serializations.
 * Hadoop's commonest writables bypass the streams, and give the same bytes.
 */
public final class Encoding {
  private static final int MAX_ONE_BYTE_LENGTH = 127;

  private final String role;
  private final Class<?> type;
  private final Serialization<Object> serialization;
  private final boolean writable;

  /** The role is "key" or "value". */
  Encoding(String role, Class<?> type, SerializationFactory factory) throws IOException {
    this.role = role;
    this.type = type;
    Serialization<Object> found = factory.getSerialization(erased());
    if (found == null) {
      throw new IOException(
          "No serialization accepts the map output %s class %s. Make it Writable, or add one to io.serializations."
              .formatted(role, type.getName()));
    }
    this.serialization = found;
    this.writable = WritableSerialization.class.equals(found.getClass());
  }

  /** Returns the class if it is written by its own {@code write} method, else {@code Object}. */
  public Class<?> writableType() {
    return writable ? type : Object.class;
  }

  Encoder newEncoder(ByteSink sink) throws IOException {
    Serializer<Object> serializer = serialization.getSerializer(erased());
    serializer.open(sink.asDataOutput());
    return new Encoder(sink, serializer);
  }

  /** Serializes one object, into a sink of its own. */
  public ByteSink encode(Object object) throws IOException {
    ByteSink sink = new ByteSink(64);
    newEncoder(sink).write(object);
    return sink;
  }

  public Decoder newDecoder() throws IOException {
    return new Decoder();
  }

  @SuppressWarnings("unchecked")
  private Class<Object> erased() {
    return (Class<Object>) type;
  }

  /** Appends objects to one sink. */
  final class Encoder {
    private final ByteSink sink;
    private final Serializer<Object> serializer;
    private final Class<?> declared = type;
    private final Class<?> direct = writableType();

    private Encoder(ByteSink sink, Serializer<Object> serializer) {
      this.sink = sink;
      this.serializer = serializer;
    }

    void write(Object object) throws IOException {
      if (object.getClass() != declared) {
        throw mismatch(object);
      }
      if (direct == Text.class && ((Text) object).getLength() <= MAX_ONE_BYTE_LENGTH) {
        writeShortText((Text) object);
      } else if (direct == IntWritable.class) {
        sink.writeInt(((IntWritable) object).get());
      } else if (direct == LongWritable.class) {
        sink.writeLong(((LongWritable) object).get());
      } else {
        serializer.serialize(object);
      }
    }

    private void writeShortText(Text text) {
      int length = text.getLength();
      int start = sink.claim(length + 1);
      byte[] bytes = sink.bytes();
      bytes[start] = (byte) length;
      System.arraycopy(text.getBytes(), 0, bytes, start + 1, length);
    }

    private IOException mismatch(Object object) {
      return new IOException(
          "Type mismatch in %s from map: expected %s, received %s. Declare the map output %s class that the mapper and combiner emit."
              .formatted(role, type.getName(), object.getClass().getName(), role));
    }
  }

  /** Reads objects, into one that it read before where the serialization allows. */
  public final class Decoder {
    private final ByteSource source = new ByteSource();
    private final Deserializer<Object> deserializer = serialization.getDeserializer(erased());
    private final Class<?> direct = writableType();

    private Decoder() throws IOException {
      deserializer.open(source);
    }

    public Object read(@Nullable Object reuse, byte[] bytes, int offset, int length)
        throws IOException {
      if (reuse != null) {
        if (direct == Text.class) {
          int header = WritableUtils.decodeVIntSize(bytes[offset]);
          ((Text) reuse).set(bytes, offset + header, length - header);
          return reuse;
        } else if (direct == IntWritable.class) {
          ((IntWritable) reuse).set(Bytes.getInt(bytes, offset));
          return reuse;
        } else if (direct == LongWritable.class) {
          ((LongWritable) reuse).set(Bytes.getLong(bytes, offset));
          return reuse;
        }
      }
      source.reset(bytes, offset, length);
      return deserializer.deserialize(reuse);
    }
  }
}
