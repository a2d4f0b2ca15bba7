-- The built-in formations; docs/formations.md describes them.
--
--   formations.wedge { spacing = 1.5 }   fits any number, and follows the squad as it grows and shrinks
--   formations.wedge(9, 1.5)             nine slots, which are yours to move or to give roles
return require("throng").formations
