#include "tools/cli/input/npy.h"

#include <gmock/gmock.h>

#include "core/ir/conversion.h"
#include "core/support/error.h"

namespace strop::cli {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string npy_file(const std::string& header, const std::string& data, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

std::string header_of(const std::string& descr, const std::string& shape,
                      const std::string& fortran_order = "False") {
  return fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", descr, fortran_order,
                     shape);
}

std::vector<int64_t> integers(const std::string& file) {
  const Array array = decode_npy(file, "x.npy");
  std::vector<int64_t> values;
  for (int64_t i = 0; i < array.size(); ++i) values.push_back(array.integer(i));
  return values;
}

void expect_refused(const std::string& file, const std::string& cause) {
  EXPECT_THAT([&] { decode_npy(file, "x.npy"); },
              testing::ThrowsMessage<InputError>(AllOf(HasSubstr("x.npy"), HasSubstr(cause))));
}

TEST(Npy, WritesTheBytesThatNumPyDoes) {
  Array array({Type::Kind::UInt, 8}, {2});
  array.set_integer(1, 7);
  std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  EXPECT_EQ(encode_npy(array), npy_file(header + '\n', "\0\7"s));
}

TEST(Npy, EveryTypeAndRankComesBack) {
  for (const char* name :
       {"bool", "int8", "uint16", "int32", "uint64", "float16", "float32", "float64"}) {
    for (const std::vector<int64_t>& shape : {std::vector<int64_t>{}, {3}, {2, 0}, {2, 3, 4}}) {
      Array array(parse_type(name).value(), shape);
      for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, i + 1);
      const Array decoded = decode_npy(encode_npy(array), "x.npy");
      EXPECT_EQ(decoded.type(), array.type());
      EXPECT_EQ(decoded.shape(), shape);
      EXPECT_EQ(encode_npy(decoded), encode_npy(array));
    }
  }
}

TEST(Npy, TypesThatNumPyLacksGoThroughOnesThatItHas) {
  for (const auto& [name, stored] :
       {std::pair("bfloat16", "<f4"), std::pair("int7", "<i8"), std::pair("fixed12_4", "<f8")}) {
    Array array(parse_type(name).value(), {1});
    array.set_real(0, -3);
    const std::string file = encode_npy(array);
    EXPECT_THAT(file, HasSubstr(stored));
    const Array decoded = decode_npy(file, "x.npy");
    EXPECT_EQ(decoded.real(0), -3);
    EXPECT_TRUE(can_convert(decoded.type(), array.type()));
    EXPECT_TRUE(can_convert(array.type(), array.type()));
    EXPECT_EQ(convert_values(decoded, array.type(), "x.npy").real(0), -3);
  }
}

TEST(Npy, ConvertsNothingThatDoesNotFit) {
  EXPECT_FALSE(can_convert(Type::float64(), Type::float32()));
  EXPECT_FALSE(can_convert(Type::float64(), {Type::Kind::Int, 7}));
  const Array array = decode_npy(npy_file(header_of("'|i1'", "(2,)"), "\1\x40"), "x.npy");
  EXPECT_THAT(
      ([&] { convert_values(array, {Type::Kind::Int, 7}, "x.npy"); }),
      testing::ThrowsMessage<InputError>(HasSubstr("element 1 of x.npy is 64, which int7")));
}

TEST(Npy, ReadsEitherByteOrder) {
  EXPECT_THAT(integers(npy_file(header_of("'<i2'", "(1,)"), "\1\2")), ElementsAre(0x201));
  EXPECT_THAT(integers(npy_file(header_of("'>i2'", "(1,)"), "\1\2")), ElementsAre(0x102));
  EXPECT_THAT(integers(npy_file(header_of("'>f2'", "(1,)"), "\xC2\0"s)), ElementsAre(-3));
}

TEST(Npy, TurnsColumnMajorIntoRowMajor) {
  EXPECT_THAT(integers(npy_file(header_of("'|i1'", "(2, 3)", "True"), "\1\4\2\5\3\6")),
              ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Npy, ReadsLaterVersionsAndOtherWritersHeaders) {
  const std::string header = R"({"shape":(2L,),"fortran_order":False,"descr":"b1"})";
  for (const char version : {'\2', '\3'}) {
    EXPECT_THAT(integers(npy_file(header, "\0\x7F"s, version)), ElementsAre(0, 1));
  }
}

TEST(Npy, RefusesAFileCutAtAnyByte) {
  const std::string file = encode_npy(Array(Type::float32(), {2, 3}));
  for (size_t size = 0; size < file.size(); ++size) {
    expect_refused(file.substr(0, size), size < 6 ? "not a .npy file" : "cut short");
  }
}

TEST(Npy, SaysWhatIsOddAboutAFile) {
  expect_refused("1,2,3\n4,5,6\n", "not a .npy file");
  expect_refused("PK\3\4", ".npz");
  expect_refused(encode_npy(Array(Type::float32(), std::vector<int64_t>(65, 1))), "dimensions");
  expect_refused(npy_file(header_of("'<f4'", "()"), "1234", 4), "version 4");
  expect_refused(npy_file(header_of("'<c8'", "()"), "12345678"), "complex64");
  expect_refused(npy_file(header_of("'|O'", "()"), "pickle"), "`|O`");
  expect_refused(npy_file(header_of("[('a', '<f4')]", "()"), "1234"), "records");
  expect_refused(npy_file(header_of("'<f4'", "(-1,)"), ""), "no size");
  expect_refused(npy_file(header_of("'<f4'", "(4294967296, 4294967296)"), ""), "cut short");
  expect_refused(npy_file(header_of("'<f4'", "(4294967296, 4294967296, 0)"), ""), "too large");
  expect_refused(npy_file("{'descr': '<f4'}", ""), "lacks");
  expect_refused(npy_file("{'descr", ""), "damaged");
}

}  // namespace
}  // namespace strop::cli
