#include "tools/cli/input/npy.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "core/ir/conversion.h"
#include "core/support/error.h"
#include "core/support/integers.h"
#include "core/support/text.h"

namespace strop::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char kForeignOrder = std::endian::native == std::endian::little ? '>' : '<';

constexpr size_t kMostDimensions = 64;

struct Header {
  std::string descr;  ///< A byte order, a kind and a size in bytes, as in `<f4`.
  bool column_major = false;
  std::vector<int64_t> shape;
};

/// Reads the Python dictionary that describes the array.
class HeaderParser {
 public:
  HeaderParser(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

  Header parse() {
    std::optional<std::string> descr;
    std::optional<bool> column_major;
    std::optional<std::vector<int64_t>> shape;
    expect("{");
    parse_items("}", [&] {
      const std::string key = parse_string();
      expect(":");
      if (key == "descr") {
        if (accept("[")) throw InputError("{} holds records, not plain numbers", name_);
        descr = parse_string();
      } else if (key == "fortran_order") {
        column_major = parse_bool();
      } else if (key == "shape") {
        shape = parse_shape();
      } else {
        fail("it has an unknown key");
      }
    });
    if (!descr || !column_major || !shape) fail("it lacks `descr`, `fortran_order` or `shape`");
    return {.descr = *descr, .column_major = *column_major, .shape = *shape};
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError("the .npy header of {} is damaged: {}", name_, cause);
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("`{}` is missing", token));
  }

  /// Items between commas, with one allowed after the last, and then `closer`.
  template <typename ParseItem>
  void parse_items(std::string_view closer, const ParseItem& parse_item) {
    while (!accept(closer)) {
      parse_item();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string parse_string() {
    const std::string_view quote = accept("\"") ? "\"" : "'";
    if (quote == "'") expect(quote);
    std::string text(rest_.substr(0, rest_.find(quote)));
    rest_.remove_prefix(text.size());
    expect(quote);
    return text;
  }

  bool parse_bool() {
    if (accept("True")) return true;
    expect("False");
    return false;
  }

  std::vector<int64_t> parse_shape() {
    std::vector<int64_t> shape;
    expect("(");
    parse_items(")", [&] {
      int64_t extent = 0;
      const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc() || extent < 0) fail("its shape holds something that is no size");
      rest_.remove_prefix(static_cast<size_t>(stop - rest_.data()));
      accept("L");  // Python 2 marked long integers.
      if (shape.size() == kMostDimensions) fail("its shape has more dimensions than NumPy allows");
      shape.push_back(extent);
    });
    return shape;
  }

  std::string_view rest_;
  std::string_view name_;
};

/// Takes everything before the data from the front of `rest`, and returns the header's text.
std::string_view take_header(std::string_view& rest, const std::string& name) {
  if (rest.starts_with("PK")) {
    throw InputError("{} is a zip or .npz archive: save the one array with numpy.save", name);
  }
  if (!rest.starts_with(kMagic)) throw InputError("{} is not a .npy file", name);
  const auto take = [&](size_t count) {
    if (rest.size() < count) throw InputError("{} is cut short inside its header", name);
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  };

  take(kMagic.size());
  const int version = static_cast<unsigned char>(take(2).front());
  if (version < 1 || version > 3) {
    throw InputError("{} has .npy version {}, and Strop reads versions 1 to 3", name, version);
  }
  size_t length = 0;
  for (size_t byte = 0; byte < (version == 1 ? 2U : 4U); ++byte) {
    length |= size_t{static_cast<unsigned char>(take(1).front())} << (8 * byte);
  }
  return take(length);
}

/// NumPy's name for a `descr`, or the `descr` itself if it is no plain number.
std::string dtype_name(const std::string& descr) {
  const std::string code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code == "b1") return "bool";
  for (const std::string_view kind : {"int", "uint", "float", "complex"}) {
    for (const int bytes : {1, 2, 4, 8, 16, 32}) {
      if (code == fmt::format("{}{}", kind[0], bytes)) return fmt::format("{}{}", kind, 8 * bytes);
    }
  }
  return fmt::format("`{}`", descr);
}

/// Checked before anything is allocated, as a damaged shape can ask for any amount.
void require_data(const Header& header, Type type, size_t available, const std::string& name) {
  double needed = type.bytes();
  for (const int64_t extent : header.shape)
    needed *= static_cast<double>(std::max<int64_t>(extent, 1));
  if (std::ranges::count(header.shape, 0) > 0) {
    // As in NumPy: an empty array's strides must still fit.
    if (needed < 0x1p63) return;
    throw InputError("{} has the shape {}, which is too large", name, format_shape(header.shape));
  }
  if (needed > static_cast<double>(available)) {
    throw InputError("{} is cut short: {} of shape {} takes {:.0f} bytes, and it has {}", name,
                     to_string(type), format_shape(header.shape), needed, available);
  }
}

/// Fills the row-major array from elements whose first subscript varies fastest.
void copy_column_major(const std::byte* source, Array& array) {
  const std::vector<int64_t>& shape = array.shape();
  const int64_t width = array.type().bytes();
  const int64_t count = array.size();
  for (int64_t from = 0; from < count; ++from) {
    int64_t to = 0;
    int64_t rest = from;
    for (const int64_t extent : shape) {
      to = (to * extent) + (rest % extent);
      rest /= extent;
    }
    std::copy_n(source + (from * width), width, array.data() + (to * width));
  }
}

void swap_byte_order(Array& array) {
  const auto width = static_cast<size_t>(array.type().bytes());
  for (size_t start = 0; start < array.size_bytes(); start += width) {
    std::reverse(array.data() + start, array.data() + start + width);
  }
}

/// NumPy takes any byte but 0 as true, and kernels only 1.
void normalize_bools(Array& array) {
  std::replace_if(
      array.data(), array.data() + array.size_bytes(),
      [](std::byte value) { return value != std::byte{0}; }, std::byte{1});
}

}  // namespace

Array decode_npy(std::string_view bytes, const std::string& name) {
  const Header header = HeaderParser(take_header(bytes, name), name).parse();
  const std::string dtype = dtype_name(header.descr);
  const std::optional<Type> type = parse_type(dtype);
  if (!type || numpy_type(*type) != *type)
    throw InputError("{} holds {}, which Strop does not support", name, dtype);
  require_data(header, *type, bytes.size(), name);

  Array array(*type, header.shape);
  const auto* data = reinterpret_cast<const std::byte*>(bytes.data());
  if (header.column_major) {
    copy_column_major(data, array);
  } else {
    std::copy_n(data, array.size_bytes(), array.data());
  }
  if (header.descr.starts_with(kForeignOrder)) swap_byte_order(array);
  if (type->is_bool()) normalize_bools(array);
  return array;
}

std::string encode_npy(const Array& array) {
  const Type type = numpy_type(array.type());
  if (type != array.type()) return encode_npy(array.to(type));

  constexpr int64_t kDataAlignment = 64;
  constexpr int64_t kPrefixBytes = kMagic.size() + 4;  // The version and the header's length.

  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': {}, }}",
                                   type.bytes() == 1 ? '|' : kNativeOrder, to_string(type).front(),
                                   type.bytes(), format_shape(array.shape()));
  const int64_t length =
      round_up(kPrefixBytes + std::ssize(header) + 1, kDataAlignment) - kPrefixBytes;
  header.resize(static_cast<size_t>(length) - 1, ' ');

  std::string bytes(kMagic);
  bytes += {1, 0, static_cast<char>(length % 256), static_cast<char>(length / 256)};
  bytes += header + '\n';
  bytes.append(reinterpret_cast<const char*>(array.data()), array.size_bytes());
  return bytes;
}

std::string format_shape(const std::vector<int64_t>& shape) {
  std::vector<std::string> extents;
  extents.reserve(shape.size());
  for (const int64_t extent : shape) extents.push_back(std::to_string(extent));
  return fmt::format("({}{})", join(extents), shape.size() == 1 ? "," : "");
}

}  // namespace strop::cli
