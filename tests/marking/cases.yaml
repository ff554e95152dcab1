# What is typed, and the verdict that it gets. The tests check every entry, and
# `python tests/marking_page.py` writes them into docs/marking.md.
- about: The distance from (1, 2) to (4, 8), which is 3√5 = 6.708…
  spec: {kind: distance, data: {a: [1, 2], b: [4, 8]}}
  part: distance
  correct: ['6.71', '6,71', '6.70', '6.7082039', '3√5', '√45', '3sqrt(5)', 'sqrt 45', '\sqrt{45}',
            '$3\sqrt5$', '45^(1/2)', '√(3²+6²)', 'd = 6.71', '≈ 6.71', '√45 = 6.71', '6.71 cm',
            '６.７１', '=SQRT(45)', '671e-2']
  mistake: ['45', '9']
  wrong: ['6.72', '−6.71', '671', '5√3']
  blank: ['-']
  unreadable: ['6.71 or 7', '7 = 6.71', '6.7.1', 'sqrt(', '1/0', 'sqrt(-1)', 'nan', '9^9^9^9',
               '1/2√5', '3-Apr']
- about: A key of 0.3, with the default tolerance of 0.01
  spec: {kind: distance, settings: {metric: manhattan}, data: {a: [0.1], b: [0.4]}}
  part: distance
  correct: ['0.29', '0.31', '.3', '30%', '3/10', '\frac{3}{10}']
  wrong: ['0.3101', '10/3']
- about: A key of 2468, where a comma may be a thousands separator
  spec: {kind: distance, settings: {metric: manhattan}, data: {a: [0, 0], b: [2000, 468]}}
  part: distance
  correct: ['2468', '2,468', '2 468', '2,468.00', '2.468,00']
  wrong: ['2.468']
- about: A key of 1.27, asked to one place
  spec: {kind: distance, decimals: 1, data: {a: [0], b: [1.27]}}
  part: distance
  correct: ['1.3', '1.27', '127/100']
  wrong: ['1.4']
- about: 'A key of 10⁻⁹, with `tolerance: 1%`'
  spec: {kind: distance, tolerance: 1%, data: {a: [0], b: ['1e-9']}}
  part: distance
  correct: ['1e-9', '1.01×10⁻⁹']
  wrong: ['1e-10', '0']
- about: 'A key of 0, with `tolerance: 1%`'
  spec: {kind: distance, tolerance: 1%, data: {a: [3], b: [3]}}
  part: distance
  correct: ['0', '0.00', '-0']
  wrong: ['1e-12']
- about: '3√5 with `form: exact`'
  spec: {kind: distance, form: exact, data: {a: [1, 2], b: [4, 8]}}
  part: distance
  correct: ['3√5', '√45', '15/√5', '√45 ≈ 6.71']
  wrong: ['6.71', '6.708203932499369', '671/100']
- about: '3√5 with `form: decimal`'
  spec: {kind: distance, form: decimal, data: {a: [1, 2], b: [4, 8]}}
  part: distance
  correct: ['6.71', '√45 = 6.71']
  wrong: ['3√5']
- about: The nearest rows 1, 3 and 4, marked as a set
  spec: &tissue
    kind: knn_classification
    data: {rows: [[7, 7], [7, 4], [3, 4], [1, 4]], labels: [Bad, Bad, Good, Good], query: [3, 7]}
  part: neighbours
  correct: ['3, 4, 1', '1 3 4', 'P3, P4, P1', '{1,3,4}', '3;4;1', '1, 3 and 4']
  mistake: ['1, 2, 4', '3, 4']
  wrong: ['2, 3, 4', '3']
  unreadable: ['134', '1, 3, 9']
- about: The class Good
  spec: *tissue
  part: label
  correct: ['Good', 'good', 'class GOOD', '"Good"']
  wrong: ['Bad', 'tie']
  unreadable: ['Good or Bad', 'God']
- about: The distances 4, 5, 3 and √13, typed in one box
  spec: *tissue
  part: distances
  correct: ['4, 5, 3, 3.61', '(4; 5; 3; 3,61)', '[4 5 3 √13]', 'd1=4, d2=5, d3=3, d4=3.61']
  unreadable: ['4,5,3,3,61', '4, 5, 3']
