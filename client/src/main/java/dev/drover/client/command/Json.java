package dev.drover.client.command;

import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.Struct;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Values;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** The form of {@code --json}: protobuf's standard mapping, with every field present. */
final class Json {
  private Json() {}

  static String of(MessageOrBuilder message) throws IOException {
    return JsonFormat.printer().alwaysPrintFieldsWithNoPresence().print(message);
  }

  static String line(Map<String, String> fields) throws IOException {
    Struct.Builder object = Struct.newBuilder();
    new TreeMap<>(fields).forEach((name, text) -> object.putFields(name, Values.of(text)));
    return JsonFormat.printer().omittingInsignificantWhitespace().print(object);
  }
}
