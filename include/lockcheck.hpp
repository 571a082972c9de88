// lockcheck.hpp makes a C++17 game a program that lockcheck can test. List the fields of each type
// once, and it supplies named state, a folded hash, snapshots, marks and the protocol.
// The manual is docs/native.md in the lockcheck package. MIT licence.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iterator>
#include <locale>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <variant>
#include <vector>
#ifdef _WIN32
#include <io.h>
#elif defined(__unix__) || defined(__APPLE__)
#include <unistd.h>
#endif

#if defined(_MSVC_TRADITIONAL) && _MSVC_TRADITIONAL && !defined(__clang__)
#error "lockcheck.hpp needs the standard preprocessor: compile with /Zc:preprocessor"
#endif

// One row, at global scope: LOCKCHECK_SYNC(FHealth, Current, Maximum). A list of rows takes the
// macro's name: MY_ROWS(LOCKCHECK_SYNC). The fields are compared, shown and saved.
#define LOCKCHECK_SYNC(...) \
  LOCKCHECK_OFFER_AS_BASE(LOCKCHECK_TYPE(__VA_ARGS__, )) \
  template <> struct lockcheck::Fields<LOCKCHECK_TYPE(__VA_ARGS__, )> { \
    static constexpr const char* lockcheck_name = LOCKCHECK_NAME(__VA_ARGS__, ); \
    template <class Self, class Visit> static void each([[maybe_unused]] Self& self, [[maybe_unused]] Visit&& visit) { \
      LOCKCHECK_EACH(LOCKCHECK_SYNC_FIELD, __VA_ARGS__) \
    } \
  }; \
  [[maybe_unused]] static const bool LOCKCHECK_JOIN(lockcheck_row_, __COUNTER__) = \
      lockcheck::detail::addToBase<LOCKCHECK_TYPE(__VA_ARGS__, )>();

// Each row adds an overload, so that the compiler's choice among them is a class's nearest base with a row.
struct LockcheckRows;
#define LOCKCHECK_OFFER_AS_BASE(Type) \
  [[maybe_unused]] inline std::add_pointer_t<Type> lockcheckBaseOf(std::add_pointer_t<Type> base, lockcheck::detail::OtherThan<Type>) { return base; }

// A row of the hash, for a game that hashes less than it saves. A type's last row counts.
#define LOCKCHECK_HASH(...) \
  [[maybe_unused]] static const bool LOCKCHECK_JOIN(lockcheck_hash_row_, __COUNTER__) = \
      lockcheck::detail::addHashRow<LOCKCHECK_TYPE(__VA_ARGS__, )>([]([[maybe_unused]] const auto& self, \
          [[maybe_unused]] auto& sink) { LOCKCHECK_EACH(LOCKCHECK_HASH_FIELD, __VA_ARGS__) });

// A scalar is loaded through a copy, since it may be a bit-field.
#define LOCKCHECK_SYNC_FIELD(name) \
  if constexpr (std::is_scalar_v<decltype(self.name)> && !std::is_const_v<Self>) { \
    auto lockcheck_copy = self.name; \
    visit(#name, lockcheck_copy); \
    self.name = lockcheck_copy; \
  } else visit(#name, self.name);
#define LOCKCHECK_HASH_FIELD(name) lockcheck::detail::write(sink, self.name);

// Applies a macro to each argument but the first, up to 256. Each rescan takes one, until `()`.
#define LOCKCHECK_EACH(apply, ...) LOCKCHECK_SCAN(LOCKCHECK_EVEN(LOCKCHECK_NOTHING, apply, __VA_ARGS__, (), ))
#define LOCKCHECK_EVEN(now, apply, name, next, ...) now(name) LOCKCHECK_UNLESS_END(next, LOCKCHECK_ODD)(apply, apply, next, __VA_ARGS__)
#define LOCKCHECK_ODD(now, apply, name, next, ...) now(name) LOCKCHECK_UNLESS_END(next, LOCKCHECK_EVEN)(apply, apply, next, __VA_ARGS__)
#define LOCKCHECK_UNLESS_END(next, macro) LOCKCHECK_SECOND(LOCKCHECK_END next, macro, ) LOCKCHECK_NOTHING()
#define LOCKCHECK_END() , LOCKCHECK_NOTHING
#define LOCKCHECK_SECOND(...) LOCKCHECK_SECOND_OF(__VA_ARGS__)
#define LOCKCHECK_SECOND_OF(first, second, ...) second
#define LOCKCHECK_SCAN(...) LOCKCHECK_SCAN64(LOCKCHECK_SCAN64(LOCKCHECK_SCAN64(LOCKCHECK_SCAN64(__VA_ARGS__))))
#define LOCKCHECK_SCAN64(...) LOCKCHECK_SCAN16(LOCKCHECK_SCAN16(LOCKCHECK_SCAN16(LOCKCHECK_SCAN16(__VA_ARGS__))))
#define LOCKCHECK_SCAN16(...) LOCKCHECK_SCAN4(LOCKCHECK_SCAN4(LOCKCHECK_SCAN4(LOCKCHECK_SCAN4(__VA_ARGS__))))
#define LOCKCHECK_SCAN4(...) LOCKCHECK_SCAN1(LOCKCHECK_SCAN1(LOCKCHECK_SCAN1(__VA_ARGS__)))
#define LOCKCHECK_SCAN1(...) __VA_ARGS__
#define LOCKCHECK_NOTHING(...)
#define LOCKCHECK_TYPE(type, ...) type
#define LOCKCHECK_NAME(type, ...) #type
#define LOCKCHECK_JOIN(start, end) LOCKCHECK_JOIN_NOW(start, end)
#define LOCKCHECK_JOIN_NOW(start, end) start##end

namespace lockcheck {

// A type with private fields declares `friend struct lockcheck::Fields<Type>;`.
template <class Type> struct Fields;

// Specialise this for a string, container or handle of your engine's own, with
// `static Plain get(const Type&)` and `static void set(Type&, Plain)`.
template <class Type, class = void> struct Convert;

// Specialise this for a container with Num() and Add(), as Unreal's are, and derive it from one of
// the two below: template <class... Of> struct lockcheck::Container<TArray<Of...>> : lockcheck::InOrder {};
template <class Type> struct Container;
struct InOrder {};
struct AnyOrder {};

using Bytes = std::string;

namespace detail {

#define LOCKCHECK_TRAIT(name, ...) \
  template <class T, class = void> constexpr bool name = false; \
  template <class T> constexpr bool name<T, std::void_t<__VA_ARGS__>> = true;
LOCKCHECK_TRAIT(hasRow, decltype(sizeof(Fields<T>)))
LOCKCHECK_TRAIT(isConverted, decltype(sizeof(Convert<T>)))
LOCKCHECK_TRAIT(isRange, decltype(std::begin(std::declval<const T&>())))
LOCKCHECK_TRAIT(hasSize, decltype(std::size(std::declval<const T&>())))
LOCKCHECK_TRAIT(hasClear, decltype(std::declval<T&>().clear()))
LOCKCHECK_TRAIT(hasInsert, decltype(std::declval<T&>().insert(std::declval<T&>().end(), std::declval<typename T::value_type>())))
LOCKCHECK_TRAIT(isAdapted, decltype(sizeof(Container<T>)))
LOCKCHECK_TRAIT(isIndexed, std::enable_if_t<std::is_base_of_v<InOrder, Container<T>>>, decltype(std::declval<const T&>()[0]))
LOCKCHECK_TRAIT(isMap, typename T::mapped_type)
LOCKCHECK_TRAIT(hasHasher, typename T::hasher)
LOCKCHECK_TRAIT(hasUniqueKeys, typename T::insert_return_type)
LOCKCHECK_TRAIT(isTuple, decltype(std::tuple_size<T>::value))
LOCKCHECK_TRAIT(isVariant, decltype(std::variant_size<T>::value))
LOCKCHECK_TRAIT(isOptional, decltype(std::declval<T&>().has_value()), typename T::value_type)
LOCKCHECK_TRAIT(isOwner, typename T::deleter_type)
LOCKCHECK_TRAIT(isGenerator, decltype(std::declval<T&>().discard(1)))
LOCKCHECK_TRAIT(isTwister, decltype(T::xor_mask), decltype(T::tempering_u))

// For its type alone: an item of an adapted container.
template <class T> decltype(auto) someItem(const T& container) {
  using std::begin;
  if constexpr (isIndexed<T>) return container[0];
  else return *begin(container);
}
template <class T> using ItemOf = std::decay_t<decltype(detail::someItem(std::declval<const T&>()))>;
LOCKCHECK_TRAIT(addsByKey, decltype(std::declval<T&>().Add(std::declval<ItemOf<T>>().Key, std::declval<ItemOf<T>>().Value)))
#undef LOCKCHECK_TRAIT

template <class T> constexpr bool isUnordered() {
  if constexpr (isAdapted<T>) return std::is_base_of_v<AnyOrder, Container<T>>;
  else return hasHasher<T>;
}
template <class T> constexpr bool isReal = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T, class Visit> void eachItem(const T& container, Visit&& visit) {
  if constexpr (std::is_same_v<T, std::vector<bool>>) for (const bool item : container) visit(item);
  else if constexpr (!isAdapted<T>) for (const auto& item : container) visit(item);
  else if constexpr (isIndexed<T>) for (auto at = decltype(container.Num())(); at < container.Num(); at++) visit(container[at]);
  else if constexpr (addsByKey<T>) for (const auto& item : container) visit(std::tie(item.Key, item.Value));
  else for (const auto& item : container) visit(item);
}

template <class T> uint64_t countOf(const T& container) {
  uint64_t count = 0;
  if constexpr (hasSize<T>) count = uint64_t(std::size(container));
  else detail::eachItem(container, [&](const auto&) { count++; });
  return count;
}

// A plain char has a sign on some processors only, and is the same byte on all.
template <class T> auto numberOf(T value) {
  if constexpr (std::is_enum_v<T>) return detail::numberOf(std::underlying_type_t<T>(value));
  else if constexpr (std::is_same_v<T, char>) return +static_cast<signed char>(value);
  else return +value;
}

// An empty class has nothing to read. The compiler's error names any other type that gets here.
template <class T> void passOver() {
  static_assert(std::is_empty_v<T>,
      "lockcheck cannot read this type. For a struct, write LOCKCHECK_SYNC(Type, field, ...). "
      "For a container with Num() and Add(), write template <class... Of> struct lockcheck::Container<Type<Of...>> : lockcheck::InOrder {}; "
      "(AnyOrder for a set or a map). For any other type, specialise lockcheck::Convert<Type>. In place of a pointer, list an id.");
}

template <class To, class From> To bitsAs(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline std::string quote(const std::string& text) {
  std::string json = "\"";
  for (size_t at = 0; at < text.size(); at++) {
    const auto byte = [&](size_t index) { return unsigned(uint8_t(index < text.size() ? text[index] : 0)); };
    // Bytes that are not UTF-8 are shown as lone surrogates, which no real text holds.
    const unsigned lead = byte(at), second = byte(at + 1);
    size_t length = lead < 0x80 ? 1 : lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    for (size_t next = 1; next < length; next++) length = byte(at + next) >> 6 == 2 ? length : 0;
    if (second < (lead == 0xe0 ? 0xa0u : lead == 0xf0 ? 0x90u : 0u)) length = 0;
    if (second > (lead == 0xed ? 0x9fu : lead == 0xf4 ? 0x8fu : 0xffu)) length = 0;
    if (length > 0 && lead >= ' ' && lead != '"' && lead != '\\') {
      json.append(text, at, length);
      at += length - 1;
    } else {
      char escape[16];
      std::snprintf(escape, sizeof escape, "\\u%04x", lead < 0x80 ? lead : 0xdc00 + lead);
      json += escape;
    }
  }
  return json + '"';
}

// Set while a program runs.
inline std::FILE* output = nullptr;
inline std::function<std::string()> stateAtMark;
inline void (*pauseLibrary)(bool) = nullptr;

// Keeps the protocol's own work apart from the game's, in the library that lockcheck preloads.
struct OwnWork {
  OwnWork() { if (pauseLibrary) pauseLibrary(true); }
  ~OwnWork() { if (pauseLibrary) pauseLibrary(false); }
};

inline void print(const std::string& line) {
  if (output) std::fputs((line + '\n').c_str(), output);
}

[[noreturn]] inline void fail(const std::string& cause) {
#ifdef __cpp_exceptions
  throw std::runtime_error("lockcheck: " + cause);
#else
  std::fprintf(stderr, "lockcheck: %s\n", cause.c_str());
  std::abort();
#endif
}

// The rows are at fault, and not the game, so the run ends without a verdict.
[[noreturn]] inline void refuse(const std::string& cause) {
  if (!output) fail(cause);
  print("{\"error\":" + quote(cause) + ",\"isRefusal\":true}");
  std::fflush(output);
  std::_Exit(EXIT_FAILURE);
}

// The sinks below take what `write` finds in a value.

// 64 bits, alike on every platform. Unless exact, -0 and subnormals count as 0, and all NaNs as one.
struct Digest {
  uint64_t sum = 0x243f6a8885a308d3u;
  bool isExact = false;
  void word(uint64_t value) {
    sum = (sum ^ value) * 0x9e3779b97f4a7c15u;
    sum ^= sum >> 32;
  }
  void real(float value) {
    const auto bits = bitsAs<uint32_t>(value), size = bits & 0x7fffffffu;
    word(isExact || size - 0x800000u <= 0x7f000000u ? bits : size < 0x800000u ? 0 : 0x7fc00000u);
  }
  void real(double value) {
    const uint64_t bits = bitsAs<uint64_t>(value), size = bits << 1 >> 1;
    word(size > uint64_t(0x7ff) << 52 ? ~uint64_t(0) : isExact || size >> 52 ? bits : 0);
  }
  void text(const std::string& value) {
    word(value.size());
    for (const char letter : value) word(uint8_t(letter));
  }
};

// Looks for types that have a row of the hash, and passes over all else.
struct RowFinder {
  Digest digest;
  void word(uint64_t) {}
  void real(double) {}
  void text(const std::string&) {}
};
template <class T> inline void (*hashRow)(const T&, Digest&) = nullptr;
inline bool hasHashRows = false;
template <class T> bool addHashRow(void (*row)(const T&, Digest&)) {
  hashRow<T> = row;
  return hasHashRows = true;
}

// Words of seven bits a byte, so that any build can load them.
struct Saver {
  Bytes bytes;
  void word(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes += char(value | 0x80);
    bytes += char(value);
  }
  void real(float value) { word(bitsAs<uint32_t>(value)); }
  void real(double value) { word(bitsAs<uint64_t>(value)); }
  void text(const std::string& value) { word(value.size()), bytes += value; }
};

// A class with virtual functions is read by its own row, and then by that of each class down to its real one.

struct Loader;
using Members = std::vector<std::string>;
using Reader = std::variant<Digest*, RowFinder*, Saver*, Loader*, Members*>;

template <class Base> struct Subclass {
  const char* (*realName)(const Base&);  // Null unless the object is of this class, or of a listed one below it.
  Base* (*make)(const std::string& name);
  void (*read)(const Base&, Reader);
};
template <class Base> std::map<std::string, Subclass<Base>>& subclassesOf() {
  static std::map<std::string, Subclass<Base>> byName;
  return byName;
}

template <class T> constexpr bool mayBeDerived = std::is_polymorphic_v<T> && !std::is_final_v<T>;

// Null if the object's real class is not listed.
template <class T> const char* realNameOf([[maybe_unused]] const T& value) {
#ifdef __cpp_rtti
  if (typeid(value) != typeid(T)) {
    for (const auto& entry : subclassesOf<T>()) if (const char* name = entry.second.realName(value)) return name;
    return nullptr;
  }
#endif
  return Fields<T>::lockcheck_name;
}

template <class T> T* makeNamed(const std::string& name) {
  if (name == Fields<T>::lockcheck_name) {
    if constexpr (std::is_default_constructible_v<T>) return new T();
    else refuse("A snapshot cannot make a " + name + ". Give it a default constructor, or give its pointer a lockcheck::Convert.");
  }
  for (const auto& entry : subclassesOf<T>()) if (T* made = entry.second.make(name)) return made;
  return nullptr;
}

template <class T> void readSubclass([[maybe_unused]] const T& value, [[maybe_unused]] Reader reader) {
#ifdef __cpp_rtti
  if constexpr (mayBeDerived<T>) {
    if (typeid(value) == typeid(T)) return;
    if constexpr (hasRow<T>) {
      for (const auto& entry : subclassesOf<T>()) if (entry.second.realName(value)) return entry.second.read(value, reader);
    }
    const char* name = typeid(value).name();
    refuse(std::string("The state holds a subclass (") + (name + std::strspn(name, "0123456789")) + ") that lockcheck cannot read. Give it and its "
           "base a LOCKCHECK_SYNC row each. If it has two such bases, give its pointer a lockcheck::Convert.");
  }
#endif
}

// The name of the real class behind a pointer, or nothing if that is the pointer's own.
template <class Owner> std::string subclassBehind([[maybe_unused]] const Owner& pointer) {
  using T = std::remove_cv_t<typename Owner::element_type>;
#ifndef __cpp_rtti
  static_assert(!mayBeDerived<T>, "lockcheck cannot tell the real class behind this pointer without RTTI. Mark the class final, "
                                  "or specialise lockcheck::Convert for the pointer, to a std::variant of its subclasses.");
#endif
  if constexpr (mayBeDerived<T> && hasRow<T>) {
    const char* name = pointer ? detail::realNameOf<T>(*pointer) : nullptr;
    if (name && std::strcmp(name, Fields<T>::lockcheck_name) != 0) return name;
  }
  return "";
}

// libstdc++ writes a Mersenne Twister as a block of words and a place in it. The standard's form is
// the words that came before that place, so the twist is undone for those that are yet to be drawn.
template <class T> std::string inStandardForm(std::istream& text) {
  constexpr size_t size = T::state_size;
  constexpr uint64_t top = uint64_t(1) << (T::word_size - 1), low = (uint64_t(1) << T::mask_bits) - 1;
  std::vector<uint64_t> words(2 * size);
  for (size_t at = size; at < 2 * size; at++) text >> words[at];
  size_t place = size;
  if (size_t given = 0; text >> given) place = given;
  for (size_t at = size; at-- > place;) {
    const uint64_t twisted = words[at + size] ^ words[at + T::shift_size];
    const uint64_t joined = twisted & top ? (twisted ^ T::xor_mask) << 1 | 1 : twisted << 1;
    words[at] = joined & ~low, words[at + 1] = (words[at + 1] & ~low) | (joined & low);
  }
  std::string form;
  for (size_t at = place; at < place + size; at++) form += std::to_string(words[at]) + ' ';
  return form + std::to_string(size);  // Only libstdc++ reads this far.
}

template <class T> std::string textOfGenerator(const T& generator) {
  std::stringstream text;
  text.imbue(std::locale::classic());
  text << generator;
  if constexpr (isTwister<T>) return inStandardForm<T>(text);
  else return text.str();
}

// Standard libraries keep a generator in different forms, but agree on what it will draw.
template <class T> std::vector<uint64_t> nextDraws(T generator) { return {generator(), generator()}; }

enum Held : uint64_t { HOLDS_NOTHING, HOLDS_OWN_CLASS, HOLDS_SUBCLASS };

template <class Sink, class T> void write(Sink& sink, const T& value) {
  constexpr bool findsRows = std::is_same_v<Sink, RowFinder>, saves = std::is_same_v<Sink, Saver>;
  if constexpr (findsRows && std::is_class_v<T>) {
    if (hashRow<T>) return hashRow<T>(value, sink.digest), hasRow<T> ? detail::readSubclass(value, &sink) : void();
  }
  if constexpr (hasRow<T>) {
    Fields<T>::each(value, [&](const char*, const auto& field) { detail::write(sink, field); });
    detail::readSubclass(value, &sink);
  } else if constexpr (isConverted<T>) detail::write(sink, Convert<T>::get(value));
  else if constexpr (isReal<T>) sink.real(value);
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) sink.word(uint64_t(detail::numberOf(value)));
  else if constexpr (std::is_same_v<T, std::string>) sink.text(value);
  else if constexpr (isGenerator<T> && saves) sink.text(textOfGenerator(value)), detail::write(sink, nextDraws(value));
  else if constexpr (isGenerator<T>) detail::write(sink, nextDraws(value));
  else if constexpr (isOptional<T>) {
    sink.word(bool(value));
    if (value) detail::write(sink, *value);
  } else if constexpr (isOwner<T>) {
    const std::string subclass = detail::subclassBehind(value);
    sink.word(!value ? HOLDS_NOTHING : subclass.empty() ? HOLDS_OWN_CLASS : HOLDS_SUBCLASS);
    if (!subclass.empty()) sink.text(subclass);
    if (value && !hasRow<std::decay_t<decltype(*value)>>) detail::readSubclass(*value, Reader());  // To refuse one.
    if (value) detail::write(sink, *value);
  } else if constexpr (isVariant<T>) {
    sink.word(value.index());
    std::visit([&](const auto& held) { detail::write(sink, held); }, value);
  } else if constexpr (isUnordered<T>() && !saves) {
    const auto digestOf = [](auto& from) -> Digest& { if constexpr (findsRows) return from.digest; else return from; };
    uint64_t total = 0;
    detail::eachItem(value, [&](const auto& item) {
      Sink apart = sink;
      detail::write(apart, item);
      total += digestOf(apart).sum - digestOf(sink).sum;
    });
    if (total || !findsRows) digestOf(sink).word(total);
  } else if constexpr (isAdapted<T> || isRange<T>) {
    sink.word(detail::countOf(value));
    detail::eachItem(value, [&](const auto& item) { detail::write(sink, item); });
  } else if constexpr (isTuple<T>) std::apply([&](const auto&... items) { (detail::write(sink, items), ...); }, value);
  else passOver<T>();
}

struct Loader {
  const Bytes& bytes;
  size_t at = 0;
  static void insist(bool holds, const char* otherwise = "the bytes were not saved from these rows") {
    if (!holds) fail(otherwise);
  }
  uint64_t word() {
    for (uint64_t value = 0, shift = 0;; shift += 7) {
      insist(at < bytes.size() && shift < 64);
      value |= uint64_t(bytes[at] & 0x7f) << shift;
      if (!(bytes[at++] & 0x80)) return value;
    }
  }
  template <class T> T take() {
    T value{};
    read(value);
    return value;
  }
  template <class T, size_t... Index> void readVariant(T& value, uint64_t index, std::index_sequence<Index...>) {
    insist(((index == Index && (read(value.template emplace<Index>()), true)) || ...));
  }
  template <class Owner> void readOwner(Owner& pointer) {
    using T = std::remove_cv_t<typename Owner::element_type>;
    const uint64_t held = word();
    if (held == HOLDS_NOTHING) return pointer.reset();
    T* made = nullptr;
    if constexpr (mayBeDerived<T> && hasRow<T>) made = makeNamed<T>(held == HOLDS_SUBCLASS ? take<std::string>() : Fields<T>::lockcheck_name);
    else made = new T();
    insist(made != nullptr);
    pointer = Owner(made);
    read(*made);
  }
  template <class T> void readAdapted(T& container) {
    using Item = ItemOf<T>;
    container = T();
    for (uint64_t left = word(); left > 0; left--) {
      if constexpr (addsByKey<T>) {
        auto key = take<std::decay_t<decltype(Item::Key)>>();
        container.Add(std::move(key), take<std::decay_t<decltype(Item::Value)>>());
      } else container.Add(take<Item>());
    }
  }
  template <class T> void read(T& value) {
    if constexpr (hasRow<T>) {
      Fields<T>::each(value, [&](const char*, auto& field) { this->read(field); });
      detail::readSubclass(value, this);
    } else if constexpr (isConverted<T>) Convert<T>::set(value, take<std::decay_t<decltype(Convert<T>::get(value))>>());
    else if constexpr (std::is_same_v<T, float>) value = bitsAs<float>(uint32_t(word()));
    else if constexpr (std::is_same_v<T, double>) value = bitsAs<double>(word());
    else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) value = T(word());
    else if constexpr (std::is_same_v<T, std::string>) {
      const uint64_t size = word();
      insist(size <= bytes.size() - at);
      value = bytes.substr(at, size), at += size;
    } else if constexpr (isGenerator<T>) {
      std::istringstream text(take<std::string>());
      text.imbue(std::locale::classic());
      text >> value;
      insist(take<std::vector<uint64_t>>() == nextDraws(value), "another standard library saved this random generator");
    } else if constexpr (isOptional<T>) word() ? read(value.emplace()) : value.reset();
    else if constexpr (isOwner<T>) readOwner(value);
    else if constexpr (isVariant<T>) readVariant(value, word(), std::make_index_sequence<std::variant_size_v<T>>());
    else if constexpr (isAdapted<T>) readAdapted(value);
    else if constexpr (hasClear<T> && hasInsert<T>) {
      value.clear();
      for (uint64_t left = word(); left > 0; left--) {
        if constexpr (isMap<T>) value.insert(value.end(), take<std::pair<typename T::key_type, typename T::mapped_type>>());
        else value.insert(value.end(), take<typename T::value_type>());
      }
    } else if constexpr (isRange<T> && hasSize<T> && !hasClear<T>) {
      insist(word() == std::size(value));
      for (auto& item : value) read(item);
    } else if constexpr (isTuple<T>) std::apply([&](auto&... items) { (this->read(items), ...); }, value);
    else passOver<T>();
  }
};

inline std::string join(char open, const std::vector<std::string>& items, char close) {
  std::string text(1, open);
  for (const std::string& item : items) text.append(item).append(&item == &items.back() ? "" : ",");
  return text + close;
}

template <class T> constexpr bool isNamedByKey() {
  if constexpr (isMap<T> && hasUniqueKeys<T>) {
    using Key = typename T::key_type;
    return std::is_same_v<Key, std::string> || std::is_integral_v<Key> || std::is_enum_v<Key>;
  } else return false;
}

inline std::string hexOf(const Bytes& bytes) {
  std::string hex = "\"";
  for (const char byte : bytes) hex += "0123456789abcdef"[uint8_t(byte) >> 4], hex += "0123456789abcdef"[byte & 15];
  return hex + '"';
}

}  // namespace detail

// A value as JSON, with the names of its fields and every bit of its numbers.
template <class T> std::string json(const T& value) {
  using namespace detail;
  [[maybe_unused]] char text[48];
  [[maybe_unused]] std::vector<std::string> items;
  if constexpr (hasRow<T>) {
    Fields<T>::each(value, [&](const char* name, const auto& field) { items.push_back(quote(name) + ':' + lockcheck::json(field)); });
    detail::readSubclass(value, &items);
    return join('{', items, '}');
  } else if constexpr (isConverted<T>) return lockcheck::json(Convert<T>::get(value));
  else if constexpr (std::is_same_v<T, float>) {
    std::snprintf(text, sizeof text, "{\"$f32\":\"0x%08x\"}", unsigned(bitsAs<uint32_t>(value)));
    return text;
  } else if constexpr (std::is_same_v<T, double>) {
    std::snprintf(text, sizeof text, "%.17g", value);
    std::replace(text, text + std::strlen(text), ',', '.');  // The game may have set a locale.
    return text;
  } else if constexpr (std::is_same_v<T, bool>) return value ? "true" : "false";
  else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) return std::to_string(detail::numberOf(value));
  else if constexpr (std::is_same_v<T, std::string>) return quote(value);
  else if constexpr (isGenerator<T>) return "{\"nextDraws\":" + lockcheck::json(nextDraws(value)) + '}';
  else if constexpr (isOptional<T> || isOwner<T>) return value ? lockcheck::json(*value) : "null";
  else if constexpr (isVariant<T>) {
    const auto held = std::visit([](const auto& item) { return lockcheck::json(item); }, value);
    return "{\"index\":" + std::to_string(value.index()) + ",\"value\":" + held + '}';
  } else if constexpr (isNamedByKey<T>()) {
    for (const auto& [key, item] : value) {
      const std::string name = lockcheck::json(key);
      items.push_back((name[0] == '"' ? name : '"' + name + '"') + ':' + lockcheck::json(item));
    }
    return join('{', items, '}');
  } else if constexpr (isAdapted<T> || isRange<T>) {
    detail::eachItem(value, [&](const auto& item) { items.push_back(lockcheck::json(item)); });
    if constexpr (isUnordered<T>()) std::sort(items.begin(), items.end());
    return join('[', items, ']');
  } else if constexpr (isTuple<T>) {
    std::apply([&](const auto&... parts) { (items.push_back(lockcheck::json(parts)), ...); }, value);
    return join('[', items, ']');
  } else return passOver<T>(), "{}";
}

namespace detail {

template <class Base> struct OtherThan {
  template <class T, class Own = Base, class = std::enable_if_t<!std::is_same_v<T, Own> && std::is_polymorphic_v<Own>>>
  OtherThan(std::pair<T*, ::LockcheckRows*>) {}
};
// The second argument brings the global overloads into view.
template <class T> using BaseOf = std::remove_pointer_t<decltype(lockcheckBaseOf(std::declval<T*>(), std::declval<std::pair<T*, ::LockcheckRows*>>()))>;

template <class T, class = void> struct HasBase : std::false_type {};
template <class T> struct HasBase<T, std::void_t<BaseOf<T>>> : std::true_type {};

template <class T> void readAs(const T& value, Reader reader) {
  std::visit([&](auto* to) {
    if constexpr (std::is_same_v<decltype(to), Loader*>) to->read(const_cast<T&>(value));
    else if constexpr (std::is_same_v<decltype(to), Members*>) to->push_back(quote(Fields<T>::lockcheck_name) + ':' + lockcheck::json(value));
    else detail::write(*to, value);
  }, reader);
}

template <class T> bool addToBase() {
#ifdef __cpp_rtti
  if constexpr (std::conjunction_v<std::is_polymorphic<T>, HasBase<T>>) {
    using Base = BaseOf<T>;
    subclassesOf<Base>()[Fields<T>::lockcheck_name] = {
        [](const Base& base) { const T* own = dynamic_cast<const T*>(&base); return own ? detail::realNameOf(*own) : nullptr; },
        [](const std::string& name) -> Base* { return makeNamed<T>(name); },
        [](const Base& base, Reader reader) { detail::readAs(dynamic_cast<const T&>(base), reader); }};
  }
#endif
  return true;
}

}  // namespace detail

// The folded hash of a value: of its LOCKCHECK_HASH rows if the program has any, else of all of it.
template <class T> uint64_t hash(const T& value) {
  detail::RowFinder finder;
  if (detail::hasHashRows) detail::write(finder, value);
  else detail::write(finder.digest, value);
  return finder.digest.sum;
}

template <class T> Bytes save(const T& value) {
  detail::Saver saver;
  detail::write(saver, value);
  return std::move(saver.bytes);
}

// Fields that no row lists keep their values; in the items of a container, their defaults.
template <class T> void load(T& value, const Bytes& bytes) {
  detail::Loader loader{bytes};
  loader.read(value);
  loader.insist(loader.at == bytes.size());
}

// Call after each system of a tick, so that a report can name the system.
inline void mark(const char* system) {
  if (!detail::stateAtMark) return;
  const detail::OwnWork own;
  detail::print("{\"mark\":" + detail::quote(system) + ",\"state\":" + detail::stateAtMark() + '}');
  std::fflush(detail::output);
}
// Counts a probe.
inline void reached(const std::string& probe) { detail::print("{\"reached\":" + detail::quote(probe) + '}'); }
// The game's own desync check has fired.
inline void detected(const std::string& reason) { detail::print("{\"detected\":" + detail::quote(reason) + '}'); }

// The arguments of a request. One converts to the number, enum, bool or string that is wanted.
class Json {
 public:
  explicit Json(const char*& at) {
    const char first = *at;
    if (first == '{' || first == '[') {
      for (at++; *at != first + 2; at += *at == ',') {
        if (first == '{') keys.push_back(Json(at).text), at++;
        items.emplace_back(at);
      }
      at++;
    } else if (first == '"') {
      for (isText = true, at++; *at != '"'; at++) text += *at == '\\' ? unescape(at) : std::string(1, checked(*at));
      at++;
    } else {
      do text += checked(*at++);
      while (*at && !std::strchr(",]}", *at));
    }
  }

  bool has(const std::string& key) const { return std::find(keys.begin(), keys.end(), key) != keys.end(); }
  bool isNull() const { return !isText && text == "null"; }
  size_t size() const { return items.size(); }
  auto begin() const { return items.begin(); }
  auto end() const { return items.end(); }
  const Json& at(size_t index) const { return items.at(index); }
  template <class Key> const Json& operator[](const Key& key) const {
    if constexpr (std::is_integral_v<Key>) return at(size_t(key));
    else if (has(key)) return at(size_t(std::find(keys.begin(), keys.end(), key) - keys.begin()));
    else detail::fail("the request has no " + detail::quote(key));
  }

  template <class T> T as() const {
    if constexpr (std::is_same_v<T, std::string>) return text;
    else if constexpr (std::is_enum_v<T>) return T(as<std::underlying_type_t<T>>());
    else if (isText || text.empty() || isNull()) detail::fail(detail::quote(text) + " is not a number");
    else if (text == "true" || text == "false") return T(text == "true");
    else if (std::is_floating_point_v<T> || text.find_first_of(".eNI") != text.npos) return T(number());
    else return text[0] == '-' ? T(std::strtoll(text.c_str(), nullptr, 10)) : T(std::strtoull(text.c_str(), nullptr, 10));
  }
  template <class T, class = std::enable_if_t<(std::is_arithmetic_v<T> && !std::is_same_v<T, char>) || std::is_enum_v<T>>>
  operator T() const { return as<T>(); }
  operator const std::string&() const { return text; }
  bool operator==(const char* other) const { return text == other; }

 private:
  static char checked(char letter) {
    if (!letter) detail::fail("the request is not JSON");
    return letter;
  }
  // lockcheck writes \u only for control characters and lone surrogates.
  static std::string unescape(const char*& at) {
    const char letter = checked(*++at), *const letters = "b\bf\fn\nr\rt\t", *const known = std::strchr(letters, letter);
    if (letter != 'u') return std::string(1, known ? known[1] : letter);
    std::string digits;
    while (digits.size() < 4) digits += checked(*++at);
    const unsigned long code = std::stoul(digits, nullptr, 16);
    return code < 0x80 ? std::string(1, char(code)) : std::string{char(0xe0 | code >> 12), char(0x80 | (code >> 6 & 63)), char(0x80 | (code & 63))};
  }
  // Read as digits and an exponent, since the decimal point depends on the locale.
  double number() const {
    const size_t point = text.find('.'), end = (std::min)(text.find('e'), text.size());
    if (point == text.npos) return std::strtod(text.c_str(), nullptr);
    const long exponent = (end < text.size() ? std::stol(text.substr(end + 1)) : 0) - long(end - point - 1);
    return std::strtod((text.substr(0, point) + text.substr(point + 1, end - point - 1) + 'e' + std::to_string(exponent)).c_str(), nullptr);
  }
  std::string text;
  std::vector<std::string> keys;
  std::vector<Json> items;
  bool isText = false;
};

// What a peer sends: bytes alone go to every peer that it has a link to.
struct Message {
  Message(Bytes content) : bytes(std::move(content)) {}
  Message(int receiver, Bytes content) : to(receiver), bytes(std::move(content)) {}
  std::optional<int> to;
  Bytes bytes;
};

namespace detail {

// So that `send` may return a vector of Message or of Bytes.
struct Messages {
  template <class Item> Messages(const std::vector<Item>& items) : all(items.begin(), items.end()) {}
  std::vector<Message> all;
};

// So that `receive` may leave out its second parameter.
struct Receiver : std::function<void(const Bytes& message, int from)> {
  template <class Handler> void operator=(Handler handler) {
    if constexpr (std::is_invocable_v<Handler&, const Bytes&>) function::operator=([handler](const Bytes& message, int) mutable { handler(message); });
    else function::operator=(std::move(handler));
  }
};

}  // namespace detail

// Speaks the protocol for a game whose state is `world`. Set the members, then return `run()`.
class Program {
 public:
  using Handlers = std::map<std::string, std::function<void(const Json& args)>>;

  std::function<void(const Json& match)> create;  // Drops the match before, and starts another.
  Handlers commands;
  std::function<void()> step;

  // These follow the rows, unless you put the game's own in their place.
  std::function<uint64_t()> hash;
  std::function<Bytes()> snapshot;
  std::function<void(const Bytes&)> restore;

  // These are optional, and mean what a simulation's methods of the same names do.
  Handlers localCommands, faults;
  std::function<void(double seconds)> frame;
  std::function<Bytes()> repairRequest;
  std::function<Bytes(const Bytes& request)> repairResponse;
  std::function<void(const Bytes& response)> applyRepair;
  std::function<detail::Messages()> send;
  detail::Receiver receive;
  std::function<void(int other, bool isUp)> connection;
  std::function<std::optional<uint64_t>()> position;
  std::function<void()> drain;
  // Each answers the subject's `query(name, args)` with JSON, as from lockcheck::json.
  std::map<std::string, std::function<std::string(const Json& args)>> queries;

  template <class World> explicit Program(World& world) {
    state = [&world] { return lockcheck::json(world); };
    digest = [&world](bool isExact) {
      detail::Digest sink;
      sink.isExact = isExact;
      detail::write(sink, world);
      return sink.sum;
    };
    if (detail::hasHashRows) hash = [&world] { return lockcheck::hash(world); };
    snapshot = [&world] { return save(world); };
    restore = [&world](const Bytes& bytes) { load(world, bytes); };
  }

  int run() {
    if (!create || !step) return std::fputs("lockcheck: set the program's create and step before run()\n", stderr), 1;
    void (*enter)(uint32_t) = nullptr;
    detail::output = takeOutput();
#ifdef __linux__
    // The preloaded library gives its functions for these two names. dlsym would need -ldl before glibc 2.34.
    if (const long address = sysconf(0x4c430001); address != -1) enter = detail::bitsAs<void (*)(uint32_t)>(address);
    if (const long address = sysconf(0x4c430002); address != -1) detail::pauseLibrary = detail::bitsAs<void (*)(bool)>(address);
#endif
    detail::print("{\"protocol\":2,\"methods\":" + json(methods()) + '}');
    while (const std::optional<Json> message = readMessage()) {
      if (message->has("call")) answer(*message);
      else for (const Json& request : *message) {
        // If the game crashes or hangs, lockcheck must know in which call.
        if (!(request["call"] == "digest" || request["call"] == "hash")) std::fflush(detail::output);
        if (enter) enter(request["tick"]);
        answer(request);
      }
    }
    return 0;
  }

 private:
  std::function<std::string()> state;
  std::function<uint64_t(bool)> digest;

  std::vector<std::string> methods() const {
    const std::pair<const char*, bool> known[] = {
        {"batch", true}, {"digest", true}, {"hash", !!hash}, {"snapshot", !!snapshot}, {"restore", !!restore},
        {"frame", !!frame}, {"applyLocal", !localCommands.empty()}, {"injectFault", !faults.empty()},
        {"repairRequest", !!repairRequest}, {"repairResponse", !!repairResponse}, {"applyRepair", !!applyRepair},
        {"send", !!send}, {"receive", !!receive}, {"connection", !!connection},
        {"position", !!position}, {"drain", !!drain}, {"query", !queries.empty()}};
    std::vector<std::string> offered;
    for (const auto& [name, isOffered] : known) if (isOffered) offered.push_back(name);
    return offered;
  }

  // From here on, what the game prints goes to standard error.
  static std::FILE* takeOutput() {
#ifdef _WIN32
    std::FILE* own = _fdopen(_dup(_fileno(stdout)), "w");
    return _dup2(_fileno(stderr), _fileno(stdout)), own;
#elif defined(__unix__) || defined(__APPLE__)
    std::FILE* own = fdopen(dup(STDOUT_FILENO), "w");
    return dup2(STDERR_FILENO, STDOUT_FILENO), own;
#else
    return stdout;
#endif
  }

  static std::optional<Json> readMessage() {
    const detail::OwnWork own;
    std::fflush(detail::output);
    std::string line;
    for (char part[4096]; std::fgets(part, sizeof part, stdin);) {
      const char* at = (line += part).c_str();
      if (line.back() == '\n') return Json(at);
    }
    return std::nullopt;
  }

  static Bytes bytesOf(const std::string& hex) {
    const auto digit = [&](size_t at) { return (hex[at] & 15) + (hex[at] > '9' ? 9 : 0); };
    Bytes bytes;
    for (size_t at = 0; at + 1 < hex.size(); at += 2) bytes += char(digit(at) << 4 | digit(at + 1));
    return bytes;
  }

  template <class Table> static auto dispatch(const Table& table, const char* name, const Json& request) {
    const std::string& type = request["type"];
    const auto found = table.find(type);
    if (found == table.end()) detail::fail(std::string("the program's ") + name + " have no " + detail::quote(type));
    const char* none = "null";
    return request.has("args") ? found->second(request["args"]) : found->second(Json(none));
  }

  // Exceptions are left alone, so that a crash has the stack of the throw.
  void answer(const Json& request) {
    using detail::hexOf;
    const std::string& call = request["call"];
    std::string result;
    if (call == "step") {
      if (request["marks"].as<bool>()) detail::stateAtMark = state;
      step();
      detail::stateAtMark = nullptr;
    } else if (call == "digest") result = std::to_string(digest(request["exact"]) >> 15);
    else if (call == "create") create(request);
    else if (call == "apply") dispatch(commands, "commands", request);
    else if (call == "applyLocal") dispatch(localCommands, "localCommands", request);
    else if (call == "injectFault") dispatch(faults, "faults", request);
    else if (call == "query") result = dispatch(queries, "queries", request);
    else if (call == "state") result = (detail::OwnWork(), state());
    else if (call == "hash") result = std::to_string(hash());
    else if (call == "snapshot") result = hexOf(snapshot());
    else if (call == "restore") restore(bytesOf(request["snapshot"]));
    else if (call == "frame") frame(request["seconds"]);
    else if (call == "repairRequest") result = hexOf(repairRequest());
    else if (call == "repairResponse") result = hexOf(repairResponse(bytesOf(request["request"])));
    else if (call == "applyRepair") applyRepair(bytesOf(request["response"]));
    else if (call == "receive") receive(bytesOf(request["message"]), request["from"]);
    else if (call == "connection") connection(request["other"], request["isUp"]);
    else if (call == "position") result = json(position());
    else if (call == "drain") drain();
    else if (call == "send") {
      std::vector<std::string> items;
      for (const auto& [to, bytes] : send().all) {
        items.push_back(to ? "{\"to\":" + std::to_string(*to) + ",\"bytes\":" + hexOf(bytes) + '}' : hexOf(bytes));
      }
      result = detail::join('[', items, ']');
    }
    std::fprintf(detail::output, "{\"done\":\"%s\"%s%s}\n", call.c_str(), result.empty() ? "" : ",\"result\":", result.c_str());
  }
};

}  // namespace lockcheck
