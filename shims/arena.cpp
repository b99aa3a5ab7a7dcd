// The shim's `new` and `delete`. It has one thread and lives for a fraction of a millisecond, much
// of which malloc would spend on mapping and unmapping pages.

#include <array>
#include <cstdlib>
#include <functional>
#include <new>
#include <utility>

namespace {

class Arena {
 public:
  /// Null once it is used up.
  void* take(std::size_t size) {
    const std::size_t units = units_for(size);
    if (units < m_freed.size() && m_freed[units] != nullptr) {
      return std::exchange(m_freed[units], m_freed[units]->next_freed);
    }
    if (units > m_units.size() - m_used) {
      return nullptr;
    }
    return &m_units[std::exchange(m_used, m_used + units)];
  }

  bool holds(const void* block) const {
    const std::less<> before;
    return !before(block, m_units.data()) && before(block, m_units.data() + m_units.size());
  }

  void give_back(void* block, std::size_t size) {
    const std::size_t units = units_for(size);
    if (static_cast<Unit*>(block) + units == m_units.data() + m_used) {
      m_used -= units;
    } else if (units < m_freed.size()) {
      m_freed[units] = ::new (block) Unit{m_freed[units]};
    }
  }

 private:
  struct alignas(__STDCPP_DEFAULT_NEW_ALIGNMENT__) Unit {
    Unit* next_freed;
  };

  static std::size_t units_for(std::size_t size) { return (size / sizeof(Unit)) + 1; }

  std::size_t m_used = 0;
  std::array<Unit*, 64> m_freed{};  ///< Small blocks, by their size in units.
  std::array<Unit, 16384> m_units{};
};

constinit Arena arena;

}  // namespace

void* operator new(std::size_t size) {
  void* block = arena.take(size);
  block = block != nullptr ? block : std::malloc(size);
  return block != nullptr ? block : throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  if (!arena.holds(block)) {
    std::free(block);
  }
}

void operator delete(void* block, std::size_t size) noexcept {
  if (arena.holds(block)) {
    arena.give_back(block, size);
  } else {
    std::free(block);
  }
}
