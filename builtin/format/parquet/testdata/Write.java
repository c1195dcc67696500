// Writes table.csv again with parquet-java, which is Spark's writer. Run it here:
//
//   java -cp 'JARS/*' Write.java
//
// JARS holds parquet-hadoop, hadoop-client-api and hadoop-client-runtime with what
// they depend on, and lz4-java.

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter.Mode;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

public class Write {
  static final MessageType SCHEMA = MessageTypeParser.parseMessageType("""
      message table {
        optional double mass; required int32 age; optional binary region (STRING);
        optional boolean smokes; required binary state (STRING);
      }""");

  public static void main(String[] args) throws IOException {
    write("table-java-1.parquet", WriterVersion.PARQUET_1_0, CompressionCodecName.LZ4, true);
    write("table-java-2.parquet", WriterVersion.PARQUET_2_0, CompressionCodecName.ZSTD, false);
  }

  static void write(String name, WriterVersion version, CompressionCodecName codec, boolean dictionary) throws IOException {
    List<String> lines = Files.readAllLines(Path.of("table.csv"));
    try (ParquetWriter<Group> out = ExampleParquetWriter.builder(new LocalOutputFile(Path.of(name)))
        .withType(SCHEMA).withWriteMode(Mode.OVERWRITE).withWriterVersion(version).withCompressionCodec(codec)
        .withDictionaryEncoding(dictionary).withPageRowCountLimit(50).build()) {
      for (String line : lines.subList(1, lines.size())) {
        String[] cells = line.split(",");
        Group row = new SimpleGroup(SCHEMA);
        if (!cells[0].isEmpty()) {
          row.append("mass", Double.parseDouble(cells[0]));
        }
        out.write(row.append("age", Integer.parseInt(cells[1])).append("region", cells[2])
            .append("smokes", Boolean.parseBoolean(cells[3])).append("state", cells[4]));
      }
    }
  }
}
